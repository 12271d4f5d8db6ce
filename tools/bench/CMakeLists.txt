# `jitcode bench`. It is a library apart, so that the other tools need no Google Benchmark.
add_library(jitcode_bench STATIC branch_misses.cpp comparison.cpp reports.cpp timing.cpp)
jitcode_options(jitcode_bench)
target_link_libraries(jitcode_bench
  PUBLIC jitcode::tools PRIVATE benchmark::benchmark nlohmann_json::nlohmann_json)
