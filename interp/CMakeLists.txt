set(handlers
  bytecode/goto_engine.cpp bytecode/tail_engine.cpp
  threaded/plain_handlers.cpp threaded/threaded_engine.cpp threaded/trained_handlers.cpp)

jitcode_layer(interp
  ${handlers}
  machine.cpp
  bytecode/bytecode_engine.cpp bytecode/switch_engine.cpp

  lowering/control_flow.cpp lowering/effects.cpp lowering/facts.cpp lowering/format_routine.cpp
  lowering/frequencies.cpp lowering/lowerer.cpp lowering/routine.cpp lowering/translate.cpp

  # The passes.
  lowering/canonicalize.cpp lowering/coalesce.cpp lowering/copy_tails.cpp lowering/direct_calls.cpp
  lowering/drop_dead_code.cpp lowering/find_idioms.cpp lowering/implied_checks.cpp
  lowering/inline_calls.cpp lowering/lay_out.cpp lowering/peel_loops.cpp lowering/propagate.cpp
  lowering/sink_increments.cpp lowering/split_variables.cpp lowering/thread_jumps.cpp

  threaded/choose_forms.cpp threaded/emit.cpp threaded/execute_node.cpp threaded/form.cpp
  threaded/format_lowering.cpp threaded/handlers.cpp)
target_link_libraries(jitcode_interp PUBLIC jitcode::runtime absl::int128 absl::node_hash_map)

# Clang 19 finds fault with the inside of libstdc++ 12's stable_sort.
target_compile_options(jitcode_interp PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

# See tail_calls.hpp and threaded/trained_handlers.cpp.
target_compile_definitions(jitcode_interp PRIVATE
  $<$<CONFIG:Release,RelWithDebInfo>:JITCODE_SIBLING_CALLS>
  $<$<CONFIG:Debug>:JITCODE_FEW_SUPERINSTRUCTIONS>)

# Tests link these by themselves, or a replacement.
set_source_files_properties(bytecode/switch_engine.cpp threaded/form.cpp threaded/handlers.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# From version 19, Clang would merge all the computed gotos into one.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 19)
  set_source_files_properties(bytecode/goto_engine.cpp PROPERTIES COMPILE_FLAGS
    "-mllvm -tail-dup-pred-size=1000 -mllvm -tail-dup-succ-size=1000")
endif()

# A handler needs no frame, and each of its exits should keep a jump of its own to be predicted by.
set_source_files_properties(${handlers} PROPERTIES COMPILE_OPTIONS
  "-fno-stack-protector;-fcf-protection=none;-falign-functions=32;$<$<CXX_COMPILER_ID:GNU>:-fno-crossjumping>")
