jitcode_layer(ir
  assembler.cpp callees.cpp constant.cpp cursor.cpp declarations.cpp decoder.cpp descr.cpp
  diagnostic.cpp disassembler.cpp jcb.cpp library.cpp listing.cpp listing_reader.cpp literal.cpp
  liveness.cpp lltype.cpp load.cpp log.cpp op.cpp reader.cpp source.cpp spelling.cpp verify_calls.cpp
  verify_flow.cpp verify_operands.cpp)
target_link_libraries(jitcode_ir PUBLIC
  absl::cleanup absl::flat_hash_map absl::flat_hash_set absl::function_ref absl::statusor
  absl::strings Boost::headers fmt::fmt)
