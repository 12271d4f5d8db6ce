// Ops on ints. They are 64 bits wide and wrap.
#pragma once

#include <algorithm>
#include <optional>

#include <absl/numeric/int128.h>

#include <jitcode/runtime/arithmetic.hpp>

namespace jitcode::ops {

inline Int wrap(Word word) { return from_word<Int>(word); }

inline bool check_shift(Checker& checker, Int count) {
  return checker.check(to_word(count) < 64, Trap::shift, "the shift count is outside 0..63");
}

inline Int int_add(Int a, Int b) { return wrap(to_word(a) + to_word(b)); }
inline Int int_sub(Int a, Int b) { return wrap(to_word(a) - to_word(b)); }
inline Int int_mul(Int a, Int b) { return wrap(to_word(a) * to_word(b)); }
inline Int int_and(Int a, Int b) { return a & b; }
inline Int int_or(Int a, Int b) { return a | b; }
inline Int int_xor(Int a, Int b) { return a ^ b; }
inline Int int_neg(Int a) { return int_sub(0, a); }
inline Int int_invert(Int a) { return ~a; }
inline Int int_force_ge_zero(Int a) { return std::max<Int>(a, 0); }

inline Int uint_mul_high(Int a, Int b) {
  return wrap(absl::Uint128High64(absl::uint128(to_word(a)) * to_word(b)));
}

inline Int int_lshift(Checker& checker, Int a, Int count) {
  return check_shift(checker, count) ? wrap(to_word(a) << count) : 0;
}

inline Int int_rshift(Checker& checker, Int a, Int count) {
  return check_shift(checker, count) ? a >> count : 0;
}

inline Int uint_rshift(Checker& checker, Int a, Int count) {
  return check_shift(checker, count) ? wrap(to_word(a) >> count) : 0;
}

inline Int int_signext(Checker& checker, Int a, Int bytes) {
  if (!checker.check(bytes >= 1 && bytes <= 8, Trap::shift, "the byte count is outside 1..8"))
    return 0;
  const Int shift = 64 - (8 * bytes);
  return wrap(to_word(a) << shift) >> shift;
}

inline constexpr auto& int_floordiv = truncated_div;
inline constexpr auto& int_mod = truncated_mod;
inline constexpr auto& uint_floordiv = unsigned_div;

// With no result, the op jumps.
inline std::optional<Int> int_add_jump_if_ovf(Int a, Int b) {
  Int sum = 0;
  return __builtin_add_overflow(a, b, &sum) ? std::nullopt : std::optional(sum);
}

inline std::optional<Int> int_sub_jump_if_ovf(Int a, Int b) {
  Int difference = 0;
  return __builtin_sub_overflow(a, b, &difference) ? std::nullopt : std::optional(difference);
}

inline std::optional<Int> int_mul_jump_if_ovf(Int a, Int b) {
  Int product = 0;
  return __builtin_mul_overflow(a, b, &product) ? std::nullopt : std::optional(product);
}

inline bool int_lt(Int a, Int b) { return a < b; }
inline bool int_le(Int a, Int b) { return a <= b; }
inline bool int_eq(Int a, Int b) { return a == b; }
inline bool int_ne(Int a, Int b) { return a != b; }
inline bool int_gt(Int a, Int b) { return a > b; }
inline bool int_ge(Int a, Int b) { return a >= b; }
inline bool uint_lt(Int a, Int b) { return to_word(a) < to_word(b); }
inline bool uint_le(Int a, Int b) { return to_word(a) <= to_word(b); }
inline bool uint_gt(Int a, Int b) { return to_word(a) > to_word(b); }
inline bool uint_ge(Int a, Int b) { return to_word(a) >= to_word(b); }
inline bool int_is_zero(Int a) { return a == 0; }
inline bool int_is_true(Int a) { return a != 0; }
inline bool int_between(Int a, Int b, Int c) { return a <= b && b < c; }

// A branch is its condition: it jumps if that is false.
inline constexpr auto& goto_if_not = int_is_true;
inline constexpr auto& goto_if_not_int_is_true = int_is_true;
inline constexpr auto& goto_if_not_int_is_zero = int_is_zero;
inline constexpr auto& goto_if_not_int_lt = int_lt;
inline constexpr auto& goto_if_not_int_le = int_le;
inline constexpr auto& goto_if_not_int_eq = int_eq;
inline constexpr auto& goto_if_not_int_ne = int_ne;
inline constexpr auto& goto_if_not_int_gt = int_gt;
inline constexpr auto& goto_if_not_int_ge = int_ge;

}  // namespace jitcode::ops
