cmake_minimum_required(VERSION 3.25)
project(jitcode VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "An interpreter for the instruction set of PyPy's JIT codewriter")

option(JITCODE_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
set(JITCODE_SHARED "" CACHE PATH "A folder with real dumps/ and cases/ to test against")
option(JITCODE_WARNINGS_ARE_ERRORS "Fail the build on a warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)

add_subdirectory(ir)

add_subdirectory(heap)
add_subdirectory(runtime)
add_subdirectory(interp)
add_subdirectory(tools)
add_subdirectory(cli)

if(JITCODE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
