# These need RPython. `ctest -L bridge` runs only them, and `ctest -LE bridge` all the others.
set(rpython ${PROJECT_SOURCE_DIR}/bridge/python.sh)

# The program once more, with faults planted in its switch engine.
add_executable(jitcode_with_faults
  $<TARGET_OBJECTS:jitcode> ${PROJECT_SOURCE_DIR}/interp/bytecode/switch_engine.cpp)
jitcode_options(jitcode_with_faults)
target_compile_options(jitcode_with_faults PRIVATE
  -O0 "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/diff/planted_faults.hpp")
target_link_libraries(jitcode_with_faults PRIVATE jitcode::cli)
add_dependencies(jitcode_with_faults jitcode)
set_target_properties(jitcode_with_faults PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME bridge-set-up COMMAND ${rpython} -c "import rpython")
set_tests_properties(bridge-set-up PROPERTIES LABELS bridge FIXTURES_SETUP rpython)

function(add_bridge_test name)
  add_test(NAME bridge-${name} COMMAND ${ARGN})
  set(environment
    JITCODE=$<TARGET_FILE:jitcode> JITCODE_WITH_FAULTS=$<TARGET_FILE:jitcode_with_faults>
    JITCODE_SHARED=${JITCODE_SHARED})
  set_tests_properties(bridge-${name} PROPERTIES
    LABELS bridge FIXTURES_REQUIRED rpython ENVIRONMENT "${environment}")
endfunction()

# Those of the commands run on Python 3, and those of the exporter inside RPython.
file(GLOB command_tests CONFIGURE_DEPENDS diff/test_*.py)
foreach(file IN LISTS command_tests)
  cmake_path(GET file STEM module)
  string(REPLACE test_ "" name ${module})
  add_bridge_test(diff-${name} ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/tests
                  $<TARGET_FILE:Python3::Interpreter> -B -m unittest discover
                  -s ${CMAKE_CURRENT_SOURCE_DIR}/diff -p ${module}.py)
endforeach()

file(GLOB export_tests CONFIGURE_DEPENDS export/test_*.py)
foreach(file IN LISTS export_tests)
  cmake_path(GET file STEM module)
  string(REPLACE test_ "" name ${module})
  add_bridge_test(export-${name} ${rpython} ${file})
endforeach()

add_bridge_test(conformance ${rpython} -m jitcode_bridge.conformance quick)

# The longest start first, so that no core is idle at the end.
set_tests_properties(bridge-export-programs bridge-diff-snippets bridge-conformance bridge-set-up
  PROPERTIES COST 100)
