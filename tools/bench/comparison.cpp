#include <jitcode/tools/bench/comparison.hpp>

#include <fmt/core.h>

#include <jitcode/interp/census.hpp>
#include <jitcode/runtime/inspect.hpp>
#include <jitcode/tools/report.hpp>

namespace jitcode::bench {
namespace {

constexpr std::size_t kValuesCompared = 100'000;

MachineOptions observed_by(Observer& observer, MachineOptions options) {
  options.observer = &observer;
  return options;
}

// Gives what the call prints, and how it ends.
std::string observe(Machine& machine, std::uint32_t test, Outcome& outcome) {
  std::string text;
  machine.cpu().output = [&](std::string_view printed) { text += printed; };
  outcome = machine.call_test(test);
  machine.cpu().output = nullptr;
  require_known_result(machine.cpu(), outcome);
  return text + (outcome.status == Outcome::Status::returned
                     ? format_value(machine.cpu(), outcome.value, kValuesCompared)
                     : summarize(machine.cpu(), outcome));
}

}  // namespace

Comparison::Comparison(std::shared_ptr<const Program> program, std::uint32_t test,
                       std::vector<Contender> contenders)
    : program_(std::move(program)),
      test_(test),
      contenders_(std::move(contenders)),
      reference_(program_, observed_by(counter_, contenders_.front().options)) {
  expected_ = observe(reference_, test_, outcome_);
  for (const Contender& contender : contenders_)
    machines_.emplace_back(program_, contender.options);
}

std::optional<std::string> Comparison::find_disagreement() {
  for (std::size_t index = 0; index < machines_.size(); ++index) {
    Outcome outcome;
    machines_[index].reset();
    const std::string actual = observe(machines_[index], test_, outcome);
    if (actual == expected_) continue;
    return fmt::format("`{}` gives {}, where the reference engine gives {}",
                       contenders_[index].name, actual, expected_);
  }
  return std::nullopt;
}

std::uint64_t Comparison::count_dispatches(MachineOptions options) const {
  if (!options.engine.lowers) return counter_.ops + counter_.lives;
  Census census;
  options.census = &census;
  Machine(program_, options).call_test(test_);
  return census.dispatches;
}

Results Comparison::time(const TimingOptions& options) {
  Results results = {.result = summarize(cpu(), outcome_), .ops = counter_.ops};
  std::vector<Task> tasks;
  for (Machine& machine : machines_) {
    // Whatever a run leaves behind could change the next. Pausing the clock takes longer than a
    // reset does where there is no prebuilt object to restore.
    const auto reset = [&machine] { machine.reset(); };
    const auto call = [&machine, test = test_] { machine.call_test(test); };
    tasks.push_back(program_->prebuilt.empty() ? Task{[=] { reset(), call(); }}
                                               : Task{call, reset});
  }
  for (Timing& timing : time_in_turns(tasks, options)) {
    const Contender& contender = contenders_[results.rows.size()];
    results.rows.push_back(
        {contender.name, count_dispatches(contender.options), std::move(timing)});
  }
  return results;
}

}  // namespace jitcode::bench
