jitcode_layer(cli
  asm.cpp call.cpp check.cpp diff.cpp dis.cpp export.cpp input.cpp output.cpp rpython_input.cpp
  run.cpp test.cpp)
target_link_libraries(jitcode_cli PUBLIC jitcode::tools jitcode_bridge)

add_executable(jitcode main.cpp)
jitcode_options(jitcode)
target_link_libraries(jitcode PRIVATE jitcode::cli CLI11::CLI11)
target_compile_definitions(jitcode PRIVATE JITCODE_VERSION="${PROJECT_VERSION}")
# Each shared library that is not needed would still slow down every start.
target_link_options(jitcode PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
