#include <jitcode/heap/scalar.hpp>

#include <algorithm>
#include <array>

namespace jitcode {
namespace {

struct Name {
  std::string_view name;
  Scalar scalar;
};

// The first name of each is the one that is printed. A single float travels as its 32 bits.
constexpr auto kNames = std::to_array<Name>({
    {"i8", Scalar::i8},
    {"u8", Scalar::u8},
    {"i16", Scalar::i16},
    {"u16", Scalar::u16},
    {"i32", Scalar::i32},
    {"u32", Scalar::u32},
    {"i64", Scalar::i64},
    {"f64", Scalar::f64},
    {"ref", Scalar::ref},
    {"u64", Scalar::i64},
    {"bool", Scalar::u8},
    {"Signed", Scalar::i64},
    {"Unsigned", Scalar::i64},
    {"SignedLongLong", Scalar::i64},
    {"UnsignedLongLong", Scalar::i64},
    {"Address", Scalar::i64},
    {"Float", Scalar::f64},
    {"SingleFloat", Scalar::u32},
    {"Bool", Scalar::u8},
    {"Char", Scalar::u8},
    {"UniChar", Scalar::u32},
    {"SIGNEDCHAR", Scalar::i8},
    {"UCHAR", Scalar::u8},
    {"SHORT", Scalar::i16},
    {"USHORT", Scalar::u16},
    {"INT", Scalar::i32},
    {"UINT", Scalar::u32},
    {"LONG", Scalar::i64},
    {"ULONG", Scalar::i64},
    {"LONGLONG", Scalar::i64},
    {"ULONGLONG", Scalar::i64},
});

}  // namespace

std::optional<Scalar> int_scalar(Int bytes, bool is_signed) {
  switch (bytes) {
    case 1: return is_signed ? Scalar::i8 : Scalar::u8;
    case 2: return is_signed ? Scalar::i16 : Scalar::u16;
    case 4: return is_signed ? Scalar::i32 : Scalar::u32;
    case 8: return Scalar::i64;
    default: return std::nullopt;
  }
}

std::string_view name_of(Scalar scalar) {
  return std::ranges::find(kNames, scalar, &Name::scalar)->name;
}

std::optional<Scalar> scalar_named(std::string_view name) {
  const auto* const found = std::ranges::find(kNames, name, &Name::name);
  return found == kNames.end() ? std::nullopt : std::optional(found->scalar);
}

}  // namespace jitcode
