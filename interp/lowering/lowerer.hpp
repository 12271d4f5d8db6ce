// Takes a jitcode through the passes.
#pragma once

#include <functional>
#include <optional>

#include <absl/container/node_hash_map.h>

#include <jitcode/interp/lowering/effects.hpp>
#include <jitcode/interp/optimization.hpp>

namespace jitcode {

class Lowerer {
 public:
  Lowerer(Cpu& cpu, Optimizations chosen);

  // The arguments are those of `translate`.
  Routine lower(std::uint32_t jitcode, const Arity& parameters,
                std::optional<std::uint32_t> start = {}, bool may_inline = true);

  // As it is inlined: tidied, with nothing inlined into it.
  const Routine& callee(std::uint32_t jitcode);

  const Program& program;
  const Effects effects;
  const Optimizations optimizations;

  // Is shown the routine as it is translated, and after each pass.
  std::function<void(std::string_view stage, const Routine&)> watcher;

 private:
  Cpu* cpu_;
  absl::node_hash_map<std::uint32_t, Routine> callees_;
};

}  // namespace jitcode
