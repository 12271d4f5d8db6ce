add_library(jitcode_fuzz STATIC
  # Making programs.
  body_writer.cpp call_patterns.cpp drill.cpp generator.cpp handler_list.cpp idioms.cpp
  op_patterns.cpp pattern.cpp plan.cpp recipes.cpp scope.cpp sorts.cpp
  # Judging them.
  campaign.cpp cross_check.cpp examiner.cpp fingerprint.cpp judge.cpp reach.cpp settings.cpp
  worker.cpp
  # Cutting them down.
  draft.cpp edits.cpp readings.cpp shrinker.cpp)
jitcode_options(jitcode_fuzz)
target_link_libraries(jitcode_fuzz PUBLIC jitcode_bridge)
