// Times several things in turns, so that a busy moment does not fall on one of them alone.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace jitcode::bench {

struct TimingOptions {
  std::uint32_t rounds = 5;
  double min_seconds = 0.1;  // of each, in each round
  std::function<void(std::size_t done, std::size_t total)> on_progress;
};

struct Task {
  std::function<void()> run;
  std::function<void()> prepare;  // if set, before each run and off the clock
};

// Of one run.
struct Timing {
  std::vector<double> seconds;  // of CPU time, in each round, sorted
  std::optional<double> branch_misses;

  [[nodiscard]] double best() const { return seconds.front(); }
  [[nodiscard]] double median() const { return seconds[seconds.size() / 2]; }
  [[nodiscard]] double spread() const { return (seconds.back() / best()) - 1; }
};

// Google Benchmark has global state, so this is for one thread at a time.
std::vector<Timing> time_in_turns(std::span<const Task> tasks, const TimingOptions& options);

}  // namespace jitcode::bench
