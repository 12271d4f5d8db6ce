jitcode_layer(tools
  coverage.cpp junit.cpp op_reference.cpp report.cpp test_check.cpp test_runner.cpp tracer.cpp
  xml.cpp)
target_link_libraries(jitcode_tools PUBLIC jitcode::interp absl::node_hash_map Threads::Threads)

add_subdirectory(bench)
add_subdirectory(bridge)
add_subdirectory(fuzz)
add_subdirectory(scaffold)
