// Watches a run op by op. Only the `switch` engine tells an observer, and only a copy of its loop
// that is compiled for that, so a run that nobody watches pays nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <jitcode/runtime/calls.hpp>

namespace jitcode {

struct Position {
  std::uint32_t jitcode = 0;
  std::uint32_t offset = 0;

  bool operator==(const Position&) const = default;
};

struct FrameView {
  Position position;
  std::size_t depth = 0;            // 0 for the entry
  std::span<const Word> registers;  // as the jitcode's Banks number them
};

class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  // Before each op but -live-.
  virtual void on_op(const Cpu& cpu, const FrameView& frame) = 0;

  virtual void on_live() {}

  // After `on_op`. An observer that gives a Flow has done the op's work, and the op is not run.
  virtual std::optional<Flow> stand_in(const FrameView& /*frame*/) { return std::nullopt; }

  // After an op that set its result without calling a jitcode.
  virtual void on_result(const Cpu& /*cpu*/, Value /*result*/) {}

  // `frame` is at the catch_exception that caught it.
  virtual void on_catch(const Cpu& cpu, const FrameView& frame, Ref /*exception*/) {
    on_op(cpu, frame);
  }
};

}  // namespace jitcode
