add_executable(train training/train.cpp)
jitcode_options(train)
target_link_libraries(train PRIVATE jitcode::interp)
