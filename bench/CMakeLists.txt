add_executable(train training/train.cpp)
jitcode_options(train)
target_link_libraries(train PRIVATE jitcode::interp)

add_executable(call_bench call_bench.cpp)
jitcode_options(call_bench)
target_link_libraries(call_bench PRIVATE jitcode::interp benchmark::benchmark)
