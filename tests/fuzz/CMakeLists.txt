add_library(fuzz_targets STATIC targets.cpp)
jitcode_options(fuzz_targets)
target_include_directories(fuzz_targets PUBLIC ..)
target_link_libraries(fuzz_targets PUBLIC jitcode::tools)

# `./dev fuzz` builds these with the `fuzz` preset, which instruments all the code.
foreach(target fuzz_text fuzz_jcb fuzz_run)
  add_executable(${target} EXCLUDE_FROM_ALL libfuzzer.cpp)
  target_compile_definitions(${target} PRIVATE JITCODE_FUZZ_TARGET=${target})
  target_link_libraries(${target} PRIVATE fuzz_targets)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endforeach()
