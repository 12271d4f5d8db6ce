add_subdirectory(fuzz)

add_executable(unit_tests
  support/catch_main.cpp support/snippet.cpp
  corpus/corpus_test.cpp
  heap/heap_test.cpp heap/raw_memory_test.cpp
  interp/engines_test.cpp interp/fast_paths_test.cpp interp/lowering_test.cpp
  tools/fuzz_test.cpp
  ir/jcb_test.cpp ir/text_test.cpp)
jitcode_options(unit_tests)
set_source_files_properties(support/catch_main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(unit_tests PRIVATE .)
target_link_libraries(unit_tests PRIVATE fuzz_targets jitcode_fuzz Catch2::Catch2 Threads::Threads)
target_compile_definitions(unit_tests PRIVATE JITCODE_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
# Optimising the tests themselves would only make the build slower.
target_compile_options(unit_tests PRIVATE -O0)
add_test(NAME unit COMMAND unit_tests)
add_test(NAME tail-calls COMMAND unit_tests [tail-calls])
set_tests_properties(tail-calls PROPERTIES LABELS optimised)

# A program apart, since it stands in for the threaded engine's slow path.
add_executable(handler_tests interp/handlers_test.cpp)
jitcode_options(handler_tests)
target_link_libraries(handler_tests PRIVATE jitcode::interp)
target_compile_definitions(handler_tests PRIVATE $<TARGET_PROPERTY:jitcode_interp,COMPILE_DEFINITIONS>)
add_test(NAME handlers COMMAND handler_tests)

# Runs `jitcode test` with these arguments, plainly and under --gc-stress.
function(add_jit_tests name)
  add_test(NAME ${name} COMMAND jitcode test ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  add_test(NAME ${name}-gc-stress COMMAND jitcode test --gc-stress ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} ${name}-gc-stress PROPERTIES SKIP_REGULAR_EXPRESSION "[0-9] skipped")
endfunction()

add_jit_tests(language tests/ir tests/runtime tests/interp)
add_jit_tests(examples examples bench/micro)
if(JITCODE_SHARED)
  set(include_path -I ${JITCODE_SHARED}/dumps)
endif()
add_jit_tests(scenarios tests/scenarios ${include_path})

# Runs the unittest modules in a folder, on the program that was built.
function(add_python_tests folder)
  add_test(NAME ${folder}
           COMMAND Python3::Interpreter -B -m unittest discover -t ${CMAKE_CURRENT_SOURCE_DIR}
                   -s ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set_tests_properties(${folder} PROPERTIES
    ENVIRONMENT "JITCODE=$<TARGET_FILE:jitcode>;JITCODE_SHARED=${JITCODE_SHARED};JITCODE_CONFIG=$<CONFIG>")
endfunction()

add_python_tests(cli)
add_python_tests(docs)

add_subdirectory(bridge)

if(JITCODE_SHARED)
  add_python_tests(corpus)
  set(corpus ${CMAKE_CURRENT_BINARY_DIR}/dumps)
  if(NOT EXISTS ${corpus})
    file(ARCHIVE_EXTRACT INPUT ${JITCODE_SHARED}/dumps/pypy3-7.3.11.tar.xz DESTINATION ${corpus})
  endif()
  add_test(NAME corpus-check COMMAND jitcode check ${corpus})
  add_test(NAME corpus-round-trip COMMAND unit_tests [corpus])
  set_tests_properties(corpus-round-trip PROPERTIES
    ENVIRONMENT JITCODE_CORPUS=${corpus} LABELS optimised)
  add_bridge_test(scaffold $<TARGET_FILE:Python3::Interpreter> -B
                  ${CMAKE_CURRENT_SOURCE_DIR}/corpus/scaffold_dumps.py ${corpus} --count 300 --diff 60)
endif()
