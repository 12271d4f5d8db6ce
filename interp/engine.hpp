// A way to run a program. All engines give the same results, traps and backtraces.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <jitcode/interp/observer.hpp>
#include <jitcode/runtime/calls.hpp>

namespace jitcode {

struct EngineOptions {
  std::uint32_t max_depth = limits::kDefaultDepth;
  Observer* observer = nullptr;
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
  virtual Flow run(std::uint32_t jitcode) = 0;

  // After a run that did not return: its frames, innermost first.
  [[nodiscard]] virtual std::vector<Position> backtrace() const = 0;

  // After a run that raised.
  [[nodiscard]] virtual Position origin() const = 0;
};

struct EngineKind {
  std::string_view name;
  std::unique_ptr<Engine> (*make)(Cpu& cpu, const EngineOptions& options);
};

std::unique_ptr<Engine> make_switch_engine(Cpu& cpu, const EngineOptions& options);
std::unique_ptr<Engine> make_threaded_engine(Cpu& cpu, const EngineOptions& options);

inline constexpr EngineKind kDefaultEngine = {"default", make_threaded_engine};
inline constexpr EngineKind kReferenceEngine = {"switch", make_switch_engine};
inline constexpr std::array kEngines = {kDefaultEngine, kReferenceEngine};

}  // namespace jitcode
