jitcode_layer(cli
  call.cpp
  command_line.cpp
  input.cpp
  interrupt.cpp
  options.cpp
  output.cpp
  progress.cpp
  rpython_input.cpp
  shrinking.cpp

  # The commands.
  asm.cpp
  bench.cpp
  check.cpp
  diff.cpp
  dis.cpp
  export.cpp
  fuzz.cpp
  ops.cpp
  run.cpp
  scaffold.cpp
  shrink.cpp
  test.cpp)
target_link_libraries(jitcode_cli
  PUBLIC jitcode::tools jitcode_bench jitcode_bridge jitcode_fuzz jitcode_scaffold
  PRIVATE CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS JITCODE_VERSION="${PROJECT_VERSION}")

add_executable(jitcode main.cpp)
jitcode_options(jitcode)
target_link_libraries(jitcode PRIVATE jitcode::cli)
# Each shared library that is not needed would still slow down every start.
target_link_options(jitcode PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
