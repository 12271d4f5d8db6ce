// One of several equal parts of some numbered work. Each number is in exactly one of them.
#pragma once

#include <cstdint>

namespace jitcode {

struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  [[nodiscard]] bool has(std::uint64_t number) const { return number % count == index; }

  // How many of the numbers below `total` it has.
  [[nodiscard]] std::uint64_t share_of(std::uint64_t total) const {
    return (total / count) + (index < total % count ? 1 : 0);
  }
};

}  // namespace jitcode
