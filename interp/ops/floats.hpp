// Ops on floats, which follow IEEE 754. A single float travels as its 32 bits in an int.
#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include <jitcode/runtime/arithmetic.hpp>

namespace jitcode::ops {

static_assert(std::numeric_limits<Float>::is_iec559);

// Given two NaNs, x86-64 keeps the first. A compiler is free to swap the operands of + and *, and
// then engines would differ.
#ifdef __x86_64__
inline Float float_add(Float a, Float b) {
  asm("addsd %1, %0" : "+x"(a) : "x"(b));
  return a;
}

inline Float float_mul(Float a, Float b) {
  asm("mulsd %1, %0" : "+x"(a) : "x"(b));
  return a;
}
#else
inline Float float_add(Float a, Float b) { return a + b; }
inline Float float_mul(Float a, Float b) { return a * b; }
#endif

inline Float float_sub(Float a, Float b) { return a - b; }
inline Float float_truediv(Float a, Float b) { return a / b; }
inline Float float_neg(Float a) { return -a; }
inline Float float_abs(Float a) { return std::fabs(a); }

inline bool float_lt(Float a, Float b) { return a < b; }
inline bool float_le(Float a, Float b) { return a <= b; }
inline bool float_eq(Float a, Float b) { return a == b; }
inline bool float_ne(Float a, Float b) { return a != b; }
inline bool float_gt(Float a, Float b) { return a > b; }
inline bool float_ge(Float a, Float b) { return a >= b; }

inline constexpr auto& goto_if_not_float_lt = float_lt;
inline constexpr auto& goto_if_not_float_le = float_le;
inline constexpr auto& goto_if_not_float_eq = float_eq;
inline constexpr auto& goto_if_not_float_ne = float_ne;
inline constexpr auto& goto_if_not_float_gt = float_gt;
inline constexpr auto& goto_if_not_float_ge = float_ge;

inline Float cast_int_to_float(Int a) { return static_cast<Float>(a); }
inline constexpr auto& cast_float_to_int = truncated_to_int;

inline Int cast_float_to_singlefloat(Float a) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(a));
}

inline Float cast_singlefloat_to_float(Int a) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(a));
}

inline Int convert_float_bytes_to_longlong(Float a) { return std::bit_cast<Int>(a); }
inline Float convert_longlong_bytes_to_float(Int a) { return std::bit_cast<Float>(a); }

}  // namespace jitcode::ops
