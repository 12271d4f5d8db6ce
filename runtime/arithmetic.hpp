// Division and the like, which are ops in some versions of PyPy and residual calls in others.
#pragma once

#include <cmath>
#include <limits>

#include <jitcode/heap/object.hpp>
#include <jitcode/runtime/checker.hpp>

namespace jitcode {

inline constexpr Int kLeastInt = std::numeric_limits<Int>::min();

inline bool check_divisor(Checker& checker, Int divisor) {
  return checker.check(divisor != 0, Trap::division, "division by zero");
}

inline bool check_division(Checker& checker, Int a, Int b) {
  return check_divisor(checker, b) && checker.check(b != -1 || a != kLeastInt, Trap::division,
                                                    "dividing the least int by -1 overflows");
}

inline Int truncated_div(Checker& checker, Int a, Int b) {
  return check_division(checker, a, b) ? a / b : 0;
}

inline Int truncated_mod(Checker& checker, Int a, Int b) {
  return check_division(checker, a, b) ? a % b : 0;
}

// Python's, which rounds down.
inline Int floored_div(Checker& checker, Int a, Int b) {
  if (!check_division(checker, a, b)) return 0;
  return (a / b) - (a % b != 0 && (a ^ b) < 0 ? 1 : 0);
}

inline Int floored_mod(Checker& checker, Int a, Int b) {
  const Int remainder = truncated_mod(checker, a, b);
  return remainder != 0 && (remainder ^ b) < 0 ? remainder + b : remainder;
}

inline Int unsigned_div(Checker& checker, Int a, Int b) {
  return check_divisor(checker, b) ? from_word<Int>(to_word(a) / to_word(b)) : 0;
}

inline Int unsigned_mod(Checker& checker, Int a, Int b) {
  return check_divisor(checker, b) ? from_word<Int>(to_word(a) % to_word(b)) : 0;
}

inline Float square_root(Checker& /*checker*/, Float a) { return std::sqrt(a); }

// As x86-64 converts: NaN and whatever is out of range give the least int.
inline Int truncated_to_int(Float a) {
  return a >= -0x1p63 && a < 0x1p63 ? static_cast<Int>(a) : kLeastInt;
}

}  // namespace jitcode
