// A way to run a program. All engines give the same results, traps and backtraces.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <jitcode/interp/observer.hpp>
#include <jitcode/interp/optimization.hpp>
#include <jitcode/runtime/calls.hpp>

namespace jitcode {

struct Census;

struct EngineOptions {
  std::uint32_t max_depth = limits::kDefaultDepth;
  Observer* observer = nullptr;

  // For the engines that lower.
  Optimizations optimizations;
  Census* census = nullptr;
};

// Remembers where the last exception was raised, which a `reraise` does not change.
class RaiseOrigin {
 public:
  explicit RaiseOrigin(Heap& heap) : exception_(heap, Ref()) {}

  void note(Ref exception, Position position, Op op) {
    if (op != Op::reraise || exception != exception_.get()) position_ = position;
    exception_.set(exception);
  }

  [[nodiscard]] Position position() const { return position_; }

 private:
  Root exception_;
  Position position_;
};

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  // Runs a jitcode that `cpu.arguments` fit, with no collection due. The Flow goes to the caller,
  // a handler or the end.
  // With a `start`, the arguments are as LinkedTest describes them.
  virtual Flow run(std::uint32_t jitcode, std::optional<std::uint32_t> start) = 0;

  // After a run that did not return: its frames, innermost first.
  [[nodiscard]] virtual std::vector<Position> backtrace() const = 0;

  // After a run that raised.
  [[nodiscard]] virtual Position origin() const = 0;
};

using MakeEngine = std::unique_ptr<Engine>(Cpu& cpu, const EngineOptions& options);

struct EngineKind {
  std::string_view name;
  MakeEngine* make;
  bool lowers = false;  // or else it dispatches every op of the bytecode
};

MakeEngine make_switch_engine, make_goto_engine, make_tail_engine, make_threaded_engine,
    make_default_engine;

inline constexpr auto kEngines = std::to_array<EngineKind>({
    {"switch", make_switch_engine},
    {"goto", make_goto_engine},
    {"tail", make_tail_engine},
    {"threaded", make_threaded_engine, true},
    {"default", make_default_engine, true},
});

inline constexpr EngineKind kReferenceEngine = kEngines.front();
inline constexpr EngineKind kDefaultEngine = kEngines.back();

}  // namespace jitcode
