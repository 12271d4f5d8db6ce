// The branches that jump exactly when another does not. Any other is inverted by negating it.
#pragma once

#include <array>
#include <optional>
#include <utility>

#include <jitcode/ir/op.hpp>

namespace jitcode {

inline constexpr auto kOpposites = std::to_array<std::pair<Op, Op>>({
    {Op::goto_if_not_int_lt, Op::goto_if_not_int_ge},
    {Op::goto_if_not_int_le, Op::goto_if_not_int_gt},
    {Op::goto_if_not_int_eq, Op::goto_if_not_int_ne},
    {Op::goto_if_not_ptr_eq, Op::goto_if_not_ptr_ne},
    {Op::goto_if_not_ptr_iszero, Op::goto_if_not_ptr_nonzero},
    {Op::goto_if_not_float_eq, Op::goto_if_not_float_ne},
});

constexpr std::optional<Op> opposite_of(Op branch) {
  for (const auto& [one, other] : kOpposites) {
    if (branch == one || branch == other) return branch == one ? other : one;
  }
  return std::nullopt;
}

}  // namespace jitcode
