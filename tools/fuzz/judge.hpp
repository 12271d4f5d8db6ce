// An Examiner in a process of its own. No module that it is given can end or harm the caller.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <jitcode/tools/fuzz/examiner.hpp>
#include <jitcode/tools/fuzz/readings.hpp>
#include <jitcode/tools/fuzz/worker.hpp>

namespace jitcode::fuzz {

// The generated programs `first`, `first + stride` and so on.
struct Batch {
  static constexpr std::uint64_t kMostPrograms = 64;

  std::uint64_t seed = 0;
  std::uint64_t first = 0;
  std::uint64_t stride = 1;
  std::uint64_t count = 1;

  [[nodiscard]] std::uint64_t number(std::uint64_t index) const { return first + (index * stride); }
};

struct BatchResult {
  Tally tally;
  std::bitset<Batch::kMostPrograms> has_finding;
};

class Judge {
 public:
  explicit Judge(const ExamOptions& options);

  // With every setting. A crash or an endless loop counts as a disagreement of the engines.
  std::optional<Finding> examine(const std::string& name, const std::string& text);

  // What the reference engine does with a valid module; nothing if it crashes.
  Readings read(const std::string& text);

  // In two steps, so that several judges can work at once. Nothing if the process died.
  void start(const Batch& batch);
  std::optional<BatchResult> finish();

 private:
  std::string serve(std::string_view request);
  std::string serve_batch(const Batch& batch);

  ExamOptions options_;
  Examiner examiner_;
  Worker worker_;
};

}  // namespace jitcode::fuzz
