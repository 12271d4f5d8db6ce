#include <array>
#include <bit>

#include <jitcode/runtime/arithmetic.hpp>
#include <jitcode/runtime/natives/native.hpp>

namespace jitcode {
namespace {

Float unsigned_to_float(Cpu& /*cpu*/, Int a) { return static_cast<Float>(to_word(a)); }

// As C compilers do it for x86-64, which has only the signed conversion.
Int float_to_unsigned(Cpu& /*cpu*/, Float a) {
  return a >= 0x1p63 ? truncated_to_int(a - 0x1p63) ^ kLeastInt : truncated_to_int(a);
}

// For rmd5 and rsha.
Int rotate_left_32(Cpu& /*cpu*/, Int a, Int count) {
  return std::rotl(static_cast<std::uint32_t>(a), static_cast<int>(count));
}

// A single float already travels as its bits.
Int same_bits(Cpu& /*cpu*/, Int a) { return static_cast<std::uint32_t>(a); }

constexpr std::array kNumberNatives = {
    by_oopspec<floored_div>("OS_INT_PY_DIV", 12),
    by_oopspec<unsigned_div>("OS_INT_UDIV", 13),
    by_oopspec<floored_mod>("OS_INT_PY_MOD", 14),
    by_oopspec<unsigned_mod>("OS_INT_UMOD", 15),
    by_oopspec<square_root>("OS_MATH_SQRT", 100),
    by_name<floored_div>("ll_int_py_div"),
    by_name<floored_mod>("ll_int_py_mod"),
    by_name<unsigned_to_float>("_ll_1_cast_uint_to_float"),
    by_name<float_to_unsigned>("_ll_1_cast_float_to_uint"),
    by_name<rotate_left_32>("c.pypy_rotateLeft"),
    by_name<same_bits>("c.pypy_uint2singlefloat"),
    by_name<same_bits>("c.pypy_singlefloat2uint"),
};

}  // namespace

std::span<const Native> number_natives() { return kNumberNatives; }

}  // namespace jitcode
