// Values whose kind is known only at run time: arguments, results and what a test looks at.
#pragma once

#include <array>
#include <concepts>
#include <span>

#include <jitcode/heap/object.hpp>
#include <jitcode/heap/scalar.hpp>
#include <jitcode/ir/limits.hpp>
#include <jitcode/ir/register.hpp>

namespace jitcode {

template <class T>
constexpr Kind kind_of() {
  if constexpr (std::same_as<T, Ref>) {
    return Kind::ref;
  } else if constexpr (std::same_as<T, Float>) {
    return Kind::float_;
  } else {
    return std::is_void_v<T> ? Kind::void_ : Kind::int_;
  }
}

constexpr Kind kind_of(Scalar scalar) {
  if (scalar == Scalar::ref) return Kind::ref;
  return scalar == Scalar::f64 ? Kind::float_ : Kind::int_;
}

// What an undeclared field or item of this kind holds.
constexpr Scalar widest_scalar(Kind kind) {
  if (kind == Kind::ref) return Scalar::ref;
  return kind == Kind::float_ ? Scalar::f64 : Scalar::i64;
}

struct Value {
  Kind kind = Kind::void_;
  Word bits = 0;

  template <class T>
  static constexpr Value of(T value) {
    return {kind_of<T>(), to_word(value)};
  }

  template <class T>
  [[nodiscard]] constexpr T as() const {
    return from_word<T>(bits);
  }

  bool operator==(const Value&) const = default;
};

// The arguments of the call that is being made.
class Arguments {
 public:
  void clear() { counts_ = {}; }
  void push(Kind kind, Word bits) { words_[kind][counts_[kind]++] = bits; }

  [[nodiscard]] Arity arity() const {
    Arity arity;
    for (const Kind kind : kValueKinds) arity[kind] = static_cast<std::uint16_t>(counts_[kind]);
    return arity;
  }

  [[nodiscard]] Word at(Kind kind, std::size_t index) const { return words_[kind][index]; }
  [[nodiscard]] std::span<const Word> of(Kind kind) const {
    return {words_[kind].data(), counts_[kind]};
  }
  [[nodiscard]] std::span<Word> refs() { return {words_[Kind::ref].data(), counts_[Kind::ref]}; }

  // In the order of a call's lists: ints, refs, floats.
  [[nodiscard]] Value operator[](std::size_t position) const {
    Kind kind = Kind::int_;
    if (position >= arity().start(Kind::ref)) kind = Kind::ref;
    if (position >= arity().start(Kind::float_)) kind = Kind::float_;
    return {kind, at(kind, position - arity().start(kind))};
  }

  // A recursive_call has two lists of each kind.
  static constexpr std::size_t kMaxPerKind = 2 * limits::kListItems;

 private:
  // Not an Arity, which is compared in wider pieces than it is counted in: that stalls a load.
  PerKind<std::size_t> counts_;
  PerKind<std::array<Word, kMaxPerKind>> words_;
};

}  // namespace jitcode
