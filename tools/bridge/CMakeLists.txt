# The client of bridge/. It is a library apart, so that the other tools need no JSON.
add_library(jitcode_bridge STATIC
  blackhole_oracle.cpp dice.cpp llinterpreter_oracle.cpp module_data.cpp oracle.cpp
  other_version.cpp port.cpp port_oracle.cpp process.cpp python.cpp random_inputs.cpp recording.cpp
  rpython_encoding.cpp rpython_program.cpp snapshot.cpp transcript.cpp)
jitcode_options(jitcode_bridge)
target_link_libraries(jitcode_bridge PUBLIC jitcode::tools nlohmann_json::nlohmann_json)
target_compile_definitions(jitcode_bridge PRIVATE
  JITCODE_BRIDGE_FOLDER="${PROJECT_SOURCE_DIR}/bridge")
