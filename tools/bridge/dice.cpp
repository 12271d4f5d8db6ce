#include <jitcode/tools/bridge/dice.hpp>

#include <array>
#include <bit>
#include <limits>

namespace jitcode {
namespace {

using Floats = std::numeric_limits<double>;

constexpr auto kEdgeBits = std::to_array<unsigned>({0, 6, 7, 8, 15, 16, 31, 32, 53, 62, 63, 63});

constexpr auto kEdgeFloats =
    std::to_array<double>({0.0, 1.0, 0.5, 0.1, 1.5, 2.5, 1e-5, 1e16, 1e22, 0x1p31, 0x1p53, 0x1p63,
                           0x1p64, Floats::max(), Floats::min(), Floats::denorm_min(),
                           Floats::epsilon(), Floats::infinity(), Floats::quiet_NaN()});

}  // namespace

// Half are small, since a large one is often a count that no run would live to reach.
std::int64_t Dice::make_int(std::span<const std::int64_t> landmarks) {
  const std::uint64_t nudge = below(3) - 1;
  const std::uint64_t sign = below(2) == 0 ? 1 : ~std::uint64_t{0};
  const std::uint64_t bits = engine_();
  switch (below(10)) {
    case 0: return static_cast<std::int64_t>(nudge);
    case 1:
    case 2:
    case 3: return static_cast<std::int64_t>(below(16)) - 3;
    case 4: return static_cast<std::int64_t>(sign * below(300));
    case 5: return static_cast<std::int64_t>(static_cast<std::uint64_t>(pick(landmarks)) + nudge);
    case 6:
    case 7: return static_cast<std::int64_t>((sign << pick(kEdgeBits)) + nudge);
    case 8: return static_cast<std::int64_t>(sign * (bits >> below(64)));
    default: return static_cast<std::int64_t>(bits);
  }
}

double Dice::make_float(std::span<const std::int64_t> landmarks) {
  switch (below(6)) {
    case 0: return static_cast<double>(make_int(landmarks));
    case 1: return (static_cast<double>(below(2001)) - 1000) / 100;
    case 2: return std::bit_cast<double>(engine_());
    default: {
      const double edge = pick(kEdgeFloats);
      return below(2) == 0 ? edge : -edge;
    }
  }
}

}  // namespace jitcode
