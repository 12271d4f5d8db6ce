jitcode_layer(heap collector.cpp heap.cpp identities.cpp raw_memory.cpp scalar.cpp spaces.cpp types.cpp)
target_link_libraries(jitcode_heap PUBLIC absl::flat_hash_map absl::function_ref Boost::headers)
