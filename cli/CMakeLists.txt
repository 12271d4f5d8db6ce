jitcode_layer(cli asm.cpp check.cpp dis.cpp input.cpp output.cpp run.cpp test.cpp)
target_link_libraries(jitcode_cli PUBLIC jitcode::tools PRIVATE nlohmann_json::nlohmann_json)

add_executable(jitcode main.cpp)
jitcode_options(jitcode)
target_link_libraries(jitcode PRIVATE jitcode::cli CLI11::CLI11)
target_compile_definitions(jitcode PRIVATE JITCODE_VERSION="${PROJECT_VERSION}")
# Each shared library that is not needed would still slow down every start.
target_link_options(jitcode PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
