// Runs a Program. A Machine has its own heap, raw memory, prebuilt objects and lowered code, and
// shares nothing that changes: two can run on two threads.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include <jitcode/interp/engine.hpp>

namespace jitcode {

struct MachineOptions : EngineOptions {
  EngineKind engine = kDefaultEngine;  // with an observer, the reference engine runs instead
  HeapOptions heap = {.max_bytes = limits::kDefaultHeapBytes};
  // For each call. A jump that is taken, a call or a raise burns one; so do 64 bytes of bulk work.
  std::int64_t fuel = std::numeric_limits<std::int64_t>::max();
  std::int64_t ration = Tank().ration;
  const std::atomic<bool>* interrupt = nullptr;  // a run stops soon after this is set

  [[nodiscard]] MachineOptions observed_by(Observer& watcher) const {
    MachineOptions options = *this;
    options.observer = &watcher;
    return options;
  }
};

struct Outcome {
  enum class Status : std::uint8_t { returned, raised, stopped };

  Status status = Status::returned;
  Value value;  // the result or the exception; a ref is good until the next call, unless rooted
  Fault fault;
  std::vector<Position> backtrace;  // innermost first; empty if it returned
  Position origin;                  // of an exception: where it was raised, before any `reraise`
};

class Machine {
 public:
  explicit Machine(std::shared_ptr<const Program> program, const MachineOptions& options = {});

  // The arguments fill the registers of their kind, in order.
  Outcome call(std::uint32_t jitcode, std::span<const Value> arguments);

  // Starts where `like` does, with these arguments for its own and the `.given` stubs of `test`.
  Outcome call(const LinkedTest& like, std::span<const Value> arguments, std::uint32_t test);

  // Makes the arguments of a test, and calls it with its `.given` stubs in force.
  Outcome call_test(std::uint32_t test);

  // Forgets all that earlier calls did to the heap.
  void reset() { cpu_.reset(); }

  [[nodiscard]] Cpu& cpu() { return cpu_; }
  [[nodiscard]] const Program& program() const { return *program_; }

 private:
  void begin(std::uint32_t test, std::span<const Value> arguments = {});
  Outcome run(const LinkedTest& call);
  Outcome run(std::uint32_t jitcode, std::optional<std::uint32_t> offset);

  std::shared_ptr<const Program> program_;
  Tank full_tank_;
  Cpu cpu_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace jitcode
