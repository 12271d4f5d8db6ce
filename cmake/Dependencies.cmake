# Finds every library, and names all that are missing at once.
set(wanted absl Boost CLI11 fmt nlohmann_json Threads)
if(JITCODE_BUILD_TESTS)
  list(APPEND wanted Catch2 benchmark Python3)
endif()

if(POLICY CMP0167)
  cmake_policy(SET CMP0167 NEW)  # Boost's own package files
endif()

set(missing)
foreach(package IN LISTS wanted)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()
if(missing)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR "Please install the development files of: ${missing}")
endif()
