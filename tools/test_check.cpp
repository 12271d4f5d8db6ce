#include <jitcode/tools/test_check.hpp>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include <jitcode/runtime/pattern.hpp>
#include <jitcode/tools/report.hpp>

namespace jitcode {
namespace {

class TestCheck {
 public:
  TestCheck(Machine& machine, std::uint32_t number)
      : machine_(&machine),
        cpu_(&machine.cpu()),
        number_(number),
        test_(&machine.program().bytecode.declarations.tests[number]),
        matcher_(*cpu_) {}

  std::optional<TestFailure> run() && {
    if (test_->calls)
      cpu_->on_stub_call = [this](const Function& function) {
        check_call(*test_->calls, function);
      };
    const absl::Cleanup stop_listening = [this] { cpu_->on_stub_call = nullptr; };
    machine_->reset();
    const Outcome outcome = machine_->call_test(number_);

    check_outcome(outcome);
    if (test_->calls && calls_seen_ < test_->calls->size()) {
      const CallDecl& missed = (*test_->calls)[calls_seen_];
      fail({missed.location, fmt::format("call {}", calls_seen_ + 1), format_pattern(missed),
            "no more calls"});
    }
    if (!test_->heap.empty()) matcher_.capture("result", outcome.value);
    for (const HeapExpectation& expectation : test_->heap) {
      if (!failure_ && !matcher_.holds(expectation)) fail_at_mismatch(expectation.text);
    }
    return std::move(failure_);
  }

 private:
  void fail(TestFailure failure) {
    if (!failure_) failure_ = std::move(failure);
  }

  void fail_at_mismatch(const std::string& subject) {
    Matcher::Mismatch mismatch = matcher_.mismatch();
    const std::optional<Fault>& fault = cpu_->fault;
    fail({mismatch.location, subject + mismatch.path, std::move(mismatch.expected),
          std::move(mismatch.actual),
          fault && fault->unknown != kNone
              ? report(*cpu_, {Outcome::Status::stopped, {}, *fault, {}})
              : ""});
  }

  // Arguments are matched as the call is made, since the heap will have changed by the end.
  void check_call(const std::vector<CallDecl>& calls, const Function& function) {
    if (failure_) return;
    const CallDecl* const expected = calls_seen_ < calls.size() ? &calls[calls_seen_] : nullptr;
    ++calls_seen_;
    const bool is_same_function = expected != nullptr && expected->name == function.name;
    if (is_same_function && matcher_.matches(*expected, cpu_->arguments)) return;
    const std::string subject = fmt::format("call {}", calls_seen_);
    if (is_same_function && expected->arguments &&
        expected->arguments->size() == cpu_->arguments.arity().total()) {
      fail_at_mismatch(fmt::format("{} to {}, arguments", subject, function.name));
    } else {
      fail({expected != nullptr ? expected->location : test_->location, subject,
            expected != nullptr ? format_pattern(*expected) : "no more calls",
            format_call(*cpu_, function)});
    }
  }

  void check_outcome(const Outcome& outcome) {
    using Expected = TestDecl::Outcome;
    const Outcome::Status status = test_->outcome == Expected::returns  ? Outcome::Status::returned
                                   : test_->outcome == Expected::raises ? Outcome::Status::raised
                                                                        : Outcome::Status::stopped;
    if (outcome.status != status ||
        (status == Outcome::Status::stopped && name_of(outcome.fault.trap) != test_->text)) {
      std::string expected = test_->pattern ? format_pattern(*test_->pattern) : "returns";
      if (test_->outcome == Expected::raises) expected = "raises " + expected;
      if (test_->outcome == Expected::traps) expected = "traps " + test_->text;
      fail({test_->location, "outcome", std::move(expected), summarize(*cpu_, outcome),
            outcome.status == Outcome::Status::returned ? "" : report(*cpu_, outcome)});
    } else if (test_->pattern && !matcher_.matches(*test_->pattern, outcome.value)) {
      fail_at_mismatch(status == Outcome::Status::raised ? "exception" : "result");
    }
  }

  Machine* machine_;
  Cpu* cpu_;
  std::uint32_t number_;
  const TestDecl* test_;
  Matcher matcher_;
  std::size_t calls_seen_ = 0;
  std::optional<TestFailure> failure_;
};

}  // namespace

std::optional<TestFailure> check_test(Machine& machine, std::uint32_t test) {
  return TestCheck(machine, test).run();
}

}  // namespace jitcode
