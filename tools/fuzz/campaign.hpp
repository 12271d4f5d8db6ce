// Has many generated programs examined, by several processes. What it finds, and in what order,
// does not depend on how many.
#pragma once

#include <cstdint>
#include <functional>

#include <jitcode/tools/fuzz/examiner.hpp>
#include <jitcode/tools/shard.hpp>

namespace jitcode::fuzz {

struct Campaign {
  ExamOptions exam;
  std::uint64_t seed = 0;
  std::uint64_t count = 0;  // in all shards together
  Shard shard;
  std::uint32_t jobs = 1;

  std::function<void(std::uint64_t programs)> on_progress;

  // Gets the number of a program that shows a fault, and says whether to go on.
  std::function<bool(std::uint64_t number)> on_finding;

  // `tally` is up to date even if this throws.
  void run(Tally& tally) const;
};

}  // namespace jitcode::fuzz
