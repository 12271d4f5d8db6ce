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

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  // Runs a jitcode that `cpu.arguments` fit. The Flow goes to the caller, a handler or the end.
  virtual Flow run(std::uint32_t jitcode) = 0;

  // After a run that did not return: its frames, innermost first.
  [[nodiscard]] virtual std::vector<Position> backtrace() const = 0;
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
