// What the default engine does to be fast. Each can be turned off by itself, and no result, trap or
// backtrace depends on any.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace jitcode {

// How many frames deep calls are inlined.
inline constexpr std::uint32_t kMaxInlineDepth = 4;

enum class Optimization : std::uint8_t {
  canonicalize,
  idioms,
  inline_calls,
  thread_jumps,
  split_variables,
  propagate,
  reuse_values,
  drop_dead_code,
  peel_loops,
  sink_increments,
  implied_checks,
  coalesce,
  lay_out,
  copy_tails,
  direct_calls,
  accumulators,
  superinstructions,
};

// In the order of the enum.
inline constexpr auto kOptimizationNames = std::to_array<std::string_view>({
    "canonicalize",
    "idioms",
    "inline-calls",
    "thread-jumps",
    "split-variables",
    "propagate",
    "reuse-values",
    "drop-dead-code",
    "peel-loops",
    "sink-increments",
    "implied-checks",
    "coalesce",
    "lay-out",
    "copy-tails",
    "direct-calls",
    "accumulators",
    "superinstructions",
});

constexpr std::string_view name_of(Optimization optimization) {
  return kOptimizationNames.at(static_cast<std::size_t>(optimization));
}

// All of them, to begin with.
class Optimizations {
 public:
  static Optimizations none() {
    Optimizations set;
    set.is_off_.set();
    return set;
  }

  [[nodiscard]] bool has(Optimization one) const { return !is_off_[static_cast<std::size_t>(one)]; }

  [[nodiscard]] Optimizations with(Optimization one, bool is_on = true) const {
    Optimizations set = *this;
    set.is_off_[static_cast<std::size_t>(one)] = !is_on;
    return set;
  }

  [[nodiscard]] Optimizations without(Optimization one) const { return with(one, false); }

 private:
  std::bitset<kOptimizationNames.size()> is_off_;
};

}  // namespace jitcode
