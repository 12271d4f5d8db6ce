add_library(jitcode_scaffold STATIC
  code.cpp expectations.cpp facts.cpp hierarchy.cpp inputs.cpp layout.cpp lineage.cpp
  memory_needs.cpp native_needs.cpp path.cpp pathfinder.cpp scaffold.cpp search.cpp set_up.cpp
  solver.cpp subject.cpp suite.cpp terms.cpp values.cpp world.cpp)
jitcode_options(jitcode_scaffold)
target_link_libraries(jitcode_scaffold PUBLIC jitcode::tools)
