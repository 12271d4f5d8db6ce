# Finds every library, and names all that are missing at once.
set(wanted absl benchmark Boost CLI11 fmt nlohmann_json Threads)
if(JITCODE_BUILD_TESTS)
  list(APPEND wanted Catch2 Python3)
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

# Debian's Abseil is thirty shared libraries, and loading them would take half of a short run. So
# the archives beside them are linked instead.
get_directory_property(imported IMPORTED_TARGETS)
list(FILTER imported INCLUDE REGEX "^absl::")
foreach(target IN LISTS imported)
  get_target_property(shared ${target} IMPORTED_LOCATION_NONE)
  string(REGEX REPLACE "\\.so[.0-9]*$" ".a" archive ${shared})
  if(EXISTS ${archive})
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION_NONE ${archive})
  endif()
endforeach()
