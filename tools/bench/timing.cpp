#include <jitcode/tools/bench/timing.hpp>

#include <algorithm>

#include <benchmark/benchmark.h>

#include <jitcode/tools/bench/branch_misses.hpp>

namespace jitcode::bench {
namespace {

constexpr const char* kMisses = "misses";

void measure(benchmark::State& state, const Task* task) {
  const BranchMisses misses;
  std::uint64_t off_the_clock = 0;
  for ([[maybe_unused]] auto iteration : state) {
    if (task->prepare) {
      state.PauseTiming();
      off_the_clock -= misses.count().value_or(0);
      task->prepare();
      off_the_clock += misses.count().value_or(0);
      state.ResumeTiming();
    }
    task->run();
  }
  if (const std::optional<std::uint64_t> count = misses.count()) {
    state.counters[kMisses] = {static_cast<double>(*count - off_the_clock),
                               benchmark::Counter::kAvgIterations};
  }
}

// Runs come in the order in which they were registered.
class Recorder final : public benchmark::BenchmarkReporter {
 public:
  Recorder(std::size_t task_count, const TimingOptions& options)
      : timings(task_count), options_(&options) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    const Run& run = runs.front();
    Timing& timing = timings[done_++ % timings.size()];
    const double seconds = run.cpu_accumulated_time / static_cast<double>(run.iterations);
    const auto place = std::ranges::upper_bound(timing.seconds, seconds);
    if (place == timing.seconds.begin() && run.counters.contains(kMisses))
      timing.branch_misses = run.counters.at(kMisses).value;
    timing.seconds.insert(place, seconds);
    if (options_->on_progress) options_->on_progress(done_, timings.size() * options_->rounds);
  }

  std::vector<Timing> timings;

 private:
  const TimingOptions* options_;
  std::size_t done_ = 0;
};

}  // namespace

std::vector<Timing> time_in_turns(std::span<const Task> tasks, const TimingOptions& options) {
  benchmark::ClearRegisteredBenchmarks();
  for (std::uint32_t round = 0; round < options.rounds; ++round) {
    for (const Task& task : tasks)
      benchmark::RegisterBenchmark("task", measure, &task)
          ->MinTime(options.min_seconds)
          ->Repetitions(1);
  }
  Recorder recorder(tasks.size(), options);
  benchmark::RunSpecifiedBenchmarks(&recorder, ".");
  return std::move(recorder.timings);
}

}  // namespace jitcode::bench
