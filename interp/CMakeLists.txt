set(handlers
  threaded/fused_idioms.cpp threaded/fused_pairs.cpp threaded/single_forms.cpp
  threaded/threaded_engine.cpp)

jitcode_layer(interp
  machine.cpp
  bytecode/frames.cpp bytecode/switch_engine.cpp
  lowering/canonicalize.cpp lowering/coalesce_copies.cpp lowering/resolve_calls.cpp
  lowering/routine.cpp lowering/thread_jumps.cpp lowering/translate.cpp
  threaded/emit.cpp threaded/execute_node.cpp threaded/form.cpp ${handlers})
target_link_libraries(jitcode_interp PUBLIC jitcode::runtime absl::int128)

# See threaded/tail_calls.hpp.
target_compile_definitions(jitcode_interp PRIVATE
  $<$<CONFIG:Release,RelWithDebInfo>:JITCODE_SIBLING_CALLS>)

# A handler needs no frame, and each of its exits should keep a jump of its own to be predicted by.
set_source_files_properties(${handlers} PROPERTIES COMPILE_OPTIONS
  "-fno-stack-protector;-fcf-protection=none;-falign-functions=32;$<$<CXX_COMPILER_ID:GNU>:-fno-crossjumping>")
