jitcode_layer(runtime
  access.cpp calls.cpp cpu.cpp inspect.cpp pattern.cpp program.cpp raw_access.cpp
  link/constant_linker.cpp link/declared_types.cpp link/descr_linker.cpp link/function_linker.cpp
  link/inferred_types.cpp link/link.cpp link/scenario_linker.cpp link/sites.cpp
  link/start_linker.cpp link/value_linker.cpp
  natives/c_math.cpp natives/c_strings.cpp natives/clock.cpp natives/float_text.cpp
  natives/identities.cpp natives/memory.cpp natives/native.cpp natives/numbers.cpp
  natives/output.cpp natives/strings.cpp natives/thread_locals.cpp)
target_link_libraries(jitcode_runtime PUBLIC jitcode::ir jitcode::heap)
