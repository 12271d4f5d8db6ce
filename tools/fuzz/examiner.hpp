// Says whether a module shows a fault: in our engines or collector, in another implementation, or
// in the module itself. It runs the module in this process; a Judge runs it in another.
#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <span>
#include <string>

#include <jitcode/tools/bridge/port.hpp>
#include <jitcode/tools/fuzz/cross_check.hpp>

namespace jitcode::fuzz {

struct ExamOptions {
  MachineOptions limits;
  std::chrono::seconds time_allowed{1};  // of computing, for one module
  bool with_rpython = false;
  std::optional<bridge::PortOptions> port;
  bool counts_failed_tests = false;
  bool is_quiet = false;  // what a crash or a port writes to standard error is dropped

  [[nodiscard]] ExamOptions quietly() const {
    ExamOptions options = *this;
    options.is_quiet = true;
    return options;
  }
};

struct Finding {
  std::string cause;   // the same for a smaller module with the same fault
  std::string report;  // ready to print
};

inline constexpr std::string_view kEnginesDisagree = "the engines disagree";
inline constexpr std::string_view kInvalid = "the module is not valid";

// How many modules got each verdict. One that agreed did so on at least one input.
struct Verdicts {
  std::uint64_t agreed = 0;
  std::uint64_t differed = 0;
  std::uint64_t left_out = 0;

  void count(bridge::Verdict verdict);
  Verdicts& operator+=(const Verdicts& other);
};

struct Tally {
  Verdicts engines;
  Verdicts rpython;
  Verdicts port;
  Reach reach;

  Tally& operator+=(const Tally& other);
};

class Examiner {
 public:
  explicit Examiner(ExamOptions options) : options_(std::move(options)) {}

  // Each test of the module is an input. `name` stands for its file in the report.
  std::optional<Finding> examine(const std::string& name, std::string text,
                                 std::span<const Setting> settings, Tally& tally);

 private:
  ExamOptions options_;
  std::optional<bridge::Python> python_;
  std::optional<bridge::Port> port_;
};

// Null if it is not valid.
std::shared_ptr<const Program> link_text(const std::string& name, std::string text,
                                         Diagnostics& diagnostics);

std::vector<bridge::Input> inputs_of(const Program& program);

}  // namespace jitcode::fuzz
