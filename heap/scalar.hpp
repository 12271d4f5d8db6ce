// What one field or item holds, and how a word goes in and out of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <jitcode/heap/object.hpp>

namespace jitcode {

enum class Scalar : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, f64, ref };

// Calls `visit` with a zero of the C++ type that `scalar` stands for.
template <class Visit>
constexpr auto with_type(Scalar scalar, Visit visit) {
  switch (scalar) {
    case Scalar::i8: return visit(std::int8_t{});
    case Scalar::u8: return visit(std::uint8_t{});
    case Scalar::i16: return visit(std::int16_t{});
    case Scalar::u16: return visit(std::uint16_t{});
    case Scalar::i32: return visit(std::int32_t{});
    case Scalar::u32: return visit(std::uint32_t{});
    default: return visit(Word{});
  }
}

constexpr std::uint32_t size_of(Scalar scalar) {
  return with_type(scalar, [](auto zero) -> std::uint32_t { return sizeof zero; });
}

inline Word load_scalar(Scalar scalar, const std::byte* at) {
  return with_type(scalar, [at]<class T>(T /*zero*/) { return to_word(load<T>(at)); });
}

// Keeps the low bits of an int that is too wide, as a C cast does.
inline void store_scalar(Scalar scalar, std::byte* at, Word word) {
  with_type(scalar, [&]<class T>(T /*zero*/) { store(at, from_word<T>(word)); });
}

std::optional<Scalar> int_scalar(Int bytes, bool is_signed);

std::string_view name_of(Scalar scalar);

// By our name or by RPython's: `u8` or `Char`.
std::optional<Scalar> scalar_named(std::string_view name);

}  // namespace jitcode
