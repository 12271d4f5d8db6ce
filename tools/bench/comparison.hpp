// One call of a program, on several engines: first to see that they agree, then against the clock.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <jitcode/interp/machine.hpp>
#include <jitcode/tools/bench/timing.hpp>

namespace jitcode::bench {

struct Contender {
  std::string name;
  MachineOptions options;
};

struct Results {
  struct Row {
    std::string name;
    std::uint64_t dispatches = 0;
    Timing timing;
  };

  std::string title;
  std::string result;
  std::uint64_t ops = 0;  // of the source, -live- aside
  std::vector<Row> rows;

  [[nodiscard]] double nanoseconds_per_op(const Row& row) const {
    return row.timing.best() * 1e9 / static_cast<double>(ops);
  }

  // How many times as fast as the first.
  [[nodiscard]] double ratio(const Row& row) const {
    return rows.front().timing.best() / row.timing.best();
  }
};

class Comparison {
 public:
  // Runs `test` on the reference engine, with the limits of the first contender.
  Comparison(std::shared_ptr<const Program> program, std::uint32_t test,
             std::vector<Contender> contenders);

  // Only a call that returns is worth timing.
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }
  [[nodiscard]] Cpu& cpu() { return reference_.cpu(); }

  // Says who differs from the reference engine, and how.
  std::optional<std::string> find_disagreement();

  Results time(const TimingOptions& options);

 private:
  class OpCounter final : public Observer {
   public:
    void on_op(const Cpu& /*cpu*/, const FrameView& /*frame*/) override { ++ops; }
    void on_catch(const Cpu& /*cpu*/, const FrameView& /*frame*/, Ref /*exception*/) override {}
    void on_live() override { ++lives; }

    std::uint64_t ops = 0;
    std::uint64_t lives = 0;
  };

  [[nodiscard]] std::uint64_t count_dispatches(MachineOptions options) const;

  std::shared_ptr<const Program> program_;
  std::uint32_t test_;
  std::vector<Contender> contenders_;
  OpCounter counter_;
  Machine reference_;
  Outcome outcome_;
  std::string expected_;
  std::deque<Machine> machines_;
};

}  // namespace jitcode::bench
