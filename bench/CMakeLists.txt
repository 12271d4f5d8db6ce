add_executable(engines_bench engines_bench.cpp)
jitcode_options(engines_bench)
target_link_libraries(engines_bench PRIVATE jitcode::interp benchmark::benchmark)
target_compile_definitions(engines_bench PRIVATE
  JITCODE_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/workloads")
