// C's <math.h>. None of these sets errno: RPython tells every error by the result.
#include <array>
#include <cmath>

#include <jitcode/runtime/natives/native.hpp>
#include <jitcode/runtime/raw_access.hpp>

namespace jitcode {
namespace {

template <Float (*kFunction)(Float)>
Float unary(Cpu& /*cpu*/, Float a) {
  return kFunction(a);
}

template <Float (*kFunction)(Float, Float)>
Float binary(Cpu& /*cpu*/, Float a, Float b) {
  return kFunction(a, b);
}

Float scale(Cpu& /*cpu*/, Float a, Int exponent) {
  return std::ldexp(a, static_cast<int>(exponent));
}

Float split_exponent(Cpu& cpu, Float a, Int exponent_address) {
  int exponent = 0;
  const Float mantissa = std::frexp(a, &exponent);
  store_raw(cpu, exponent_address, exponent);
  return mantissa;
}

Float split_fraction(Cpu& cpu, Float a, Int whole_address) {
  Float whole = 0;
  const Float fraction = std::modf(a, &whole);
  store_raw(cpu, whole_address, whole);
  return fraction;
}

constexpr std::array kCMathNatives = {
    by_name<unary<std::acos>>("c.acos"),
    by_name<unary<std::acosh>>("c.acosh"),
    by_name<unary<std::asin>>("c.asin"),
    by_name<unary<std::asinh>>("c.asinh"),
    by_name<unary<std::atan>>("c.atan"),
    by_name<unary<std::atanh>>("c.atanh"),
    by_name<unary<std::ceil>>("c.ceil"),
    by_name<unary<std::floor>>("c.floor"),
    by_name<unary<std::cos>>("c.cos"),
    by_name<unary<std::cosh>>("c.cosh"),
    by_name<unary<std::sin>>("c.sin"),
    by_name<unary<std::sinh>>("c.sinh"),
    by_name<unary<std::tan>>("c.tan"),
    by_name<unary<std::tanh>>("c.tanh"),
    by_name<unary<std::exp>>("c.exp"),
    by_name<unary<std::expm1>>("c.expm1"),
    by_name<unary<std::log>>("c.log"),
    by_name<unary<std::log1p>>("c.log1p"),
    by_name<unary<std::log10>>("c.log10"),
    by_name<unary<std::sqrt>>("c.sqrt"),
    by_name<unary<std::fabs>>("c.fabs"),
    by_name<binary<std::copysign>>("c.copysign"),
    by_name<binary<std::atan2>>("c.atan2"),
    by_name<binary<std::hypot>>("c.hypot"),
    by_name<binary<std::fmod>>("c.fmod"),
    by_name<binary<std::pow>>("c.pow"),
    by_name<binary<std::nextafter>>("c.nextafter"),
    by_name<scale>("c.ldexp"),
    by_name<split_exponent>("c.frexp"),
    by_name<split_fraction>("c.modf"),
};

}  // namespace

std::span<const Native> c_math_natives() { return kCMathNatives; }

}  // namespace jitcode
