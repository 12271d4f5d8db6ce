#include <jitcode/cli/shrinking.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <jitcode/cli/interrupt.hpp>

namespace jitcode::cli {

fuzz::ExamOptions JudgeOptions::exam(std::int64_t usual_fuel) const {
  // Enough for the slowest setting, in a build with sanitizers.
  constexpr std::int64_t kFuelPerSecond = 10'000;
  constexpr std::int64_t kMostSeconds = 3600;
  fuzz::ExamOptions exam = {.with_rpython = with_rpython, .port = port};
  exam.limits.fuel = fuel.value_or(usual_fuel);
  exam.limits.max_depth = 1000;
  exam.limits.heap.max_bytes = std::size_t{16} << 20;
  exam.time_allowed =
      std::chrono::seconds(std::min(1 + (exam.limits.fuel / kFuelPerSecond), kMostSeconds));
  return exam;
}

void add_judges(CommandLine& line, JudgeOptions& options) {
  line.flag("--rpython", options.with_rpython, "Also compare with RPython's blackhole interpreter");
  add_port(line, options);
  line.option("--fuel", "N", options.fuel, "Leave out a run of more jumps and calls than this")
      .at_least(0);
}

void shrink_draft(fuzz::Draft& draft, fuzz::Judge& judge, Progress& progress,
                  absl::FunctionRef<bool(const std::string& text)> still_fails) {
  std::size_t tries = 0;
  try {
    shrink(draft, judge, [&](const std::string& text) {
      if (OrderlyStop::flag()) throw fuzz::Interrupted{};
      progress.show(fmt::format("shrinking: {} lines, after {} tries", draft.size(), tries++));
      return still_fails(text) && !OrderlyStop::flag();
    });
  } catch (const fuzz::Interrupted&) {  // NOLINT(bugprone-empty-catch): the flag is set
  }
  progress.clear();
}

}  // namespace jitcode::cli
