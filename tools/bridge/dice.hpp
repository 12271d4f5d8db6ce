// Seeded choices, and numbers that are rich in the values at which arithmetic and comparisons
// change their ways. A seed gives the same ones with every compiler and library.
#pragma once

#include <cstdint>
#include <iterator>
#include <random>
#include <span>

namespace jitcode {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t below(std::uint64_t bound) { return engine_() % bound; }
  bool percent(std::uint64_t chance) { return below(100) < chance; }

  template <class Choices>
  auto pick(const Choices& choices) {
    return choices[below(std::size(choices))];
  }

  // Some are at or beside one of `landmarks`, which is not empty.
  std::int64_t make_int(std::span<const std::int64_t> landmarks);
  double make_float(std::span<const std::int64_t> landmarks);

 private:
  std::mt19937_64 engine_;
};

}  // namespace jitcode
