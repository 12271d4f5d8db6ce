// RPython's kinds, and the registers of one frame: a bank per kind.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace jitcode {

enum class Kind : std::uint8_t { int_, ref, float_, void_ };

inline constexpr std::array kValueKinds = {Kind::int_, Kind::ref, Kind::float_};

constexpr char letter_of(Kind kind) { return "irfv"[static_cast<std::size_t>(kind)]; }

constexpr Kind kind_of_letter(char letter) {
  switch (letter) {
    case 'i': return Kind::int_;
    case 'r': return Kind::ref;
    case 'f': return Kind::float_;
    default: return Kind::void_;
  }
}

constexpr std::string_view name_of(Kind kind) {
  constexpr std::array<std::string_view, 4> kNames = {"int", "ref", "float", "void"};
  return kNames[static_cast<std::size_t>(kind)];
}

// "an int", for messages.
constexpr std::string_view with_article(Kind kind) {
  constexpr std::array<std::string_view, 4> kNames = {"an int", "a ref", "a float", "nothing"};
  return kNames[static_cast<std::size_t>(kind)];
}

template <class T>
struct PerKind {
  std::array<T, 3> items{};

  constexpr T& operator[](Kind kind) { return items[static_cast<std::size_t>(kind)]; }
  constexpr const T& operator[](Kind kind) const { return items[static_cast<std::size_t>(kind)]; }
  bool operator==(const PerKind&) const = default;
};

// How many values of each kind a call passes, or a jitcode needs.
struct Arity : PerKind<std::uint16_t> {
  [[nodiscard]] constexpr std::uint32_t total() const {
    return 0U + items[0] + items[1] + items[2];
  }

  // Where the values of `kind` start, when ints come first, then refs, then floats.
  [[nodiscard]] constexpr std::uint32_t start(Kind kind) const {
    return (kind > Kind::int_ ? 0U + items[0] : 0U) + (kind > Kind::ref ? items[1] : 0U);
  }

  [[nodiscard]] constexpr bool covers(const Arity& needed) const {
    return std::ranges::all_of(kValueKinds,
                               [&](Kind kind) { return (*this)[kind] >= needed[kind]; });
  }
};

struct Register {
  // Two registers have no number in the text: the one that `*_push` and `*_pop` share, and the
  // one that holds the last caught exception.
  static constexpr std::uint16_t kTemporary = 256;
  static constexpr std::uint16_t kException = 257;

  Kind kind = Kind::void_;
  std::uint16_t index = 0;

  bool operator==(const Register&) const = default;
};

constexpr Register temporary(Kind kind) { return {kind, Register::kTemporary}; }
inline constexpr Register kExceptionRegister = {Kind::ref, Register::kException};

// Numbers a jitcode's registers densely, bank after bank:
//   %i0... int temporary | %r0... ref temporary, exception | %f0... float temporary
class Banks {
 public:
  constexpr void include(Register reg) {
    if (reg.index >= Register::kTemporary) return;
    numbered_[reg.kind] = std::max<std::uint16_t>(numbered_[reg.kind], reg.index + 1);
  }

  [[nodiscard]] constexpr const Arity& numbered() const { return numbered_; }
  [[nodiscard]] constexpr std::uint32_t size() const { return numbered_.total() + 4; }

  [[nodiscard]] constexpr std::uint32_t start(Kind kind) const {
    constexpr PerKind<std::uint32_t> kUnnumberedBefore = {{0, 1, 3}};
    return numbered_.start(kind) + kUnnumberedBefore[kind];
  }

  [[nodiscard]] constexpr std::uint32_t position(Register reg) const {
    const bool is_numbered = reg.index < Register::kTemporary;
    return start(reg.kind) +
           (is_numbered ? reg.index : 0U + numbered_[reg.kind] + reg.index - Register::kTemporary);
  }

  [[nodiscard]] constexpr Register at(std::uint32_t position) const {
    Kind kind = Kind::int_;
    if (position >= start(Kind::ref)) kind = Kind::ref;
    if (position >= start(Kind::float_)) kind = Kind::float_;
    std::uint32_t index = position - start(kind);
    if (index >= numbered_[kind]) index += 0U + Register::kTemporary - numbered_[kind];
    return {kind, static_cast<std::uint16_t>(index)};
  }

 private:
  Arity numbered_;
};

}  // namespace jitcode
