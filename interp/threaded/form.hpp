// A form is an op narrowed down to a case that needs no decisions at run time: how wide its field
// is, where each input comes from, and which checks are left. Handlers are compiled for forms, and
// for sequences of them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include <jitcode/heap/scalar.hpp>
#include <jitcode/ir/op.hpp>

namespace jitcode::threaded {

// clang-format off
#define JITCODE_ACTIONS(X)                                                                  \
  X(slow) X(compute) X(leave)                                                               \
  X(floor_div) X(floor_mod) X(uint_div) X(uint_mod) X(take_root) X(equal_strings)           \
  X(div_by_constant) X(mod_by_constant) X(uint_div_by_constant) X(uint_mod_by_constant)     \
  X(call_known) X(call_computed) X(jump_by_table)                                           \
  X(allocate) X(allocate_array)                                                             \
  X(load_field) X(store_field) X(load_item) X(store_item) X(load_length) X(wrap_index)      \
  X(load_character) X(store_character) X(load_string_length) X(load_hash)                   \
  X(load_interior) X(store_interior) X(load_raw_item) X(store_raw_item)                     \
  X(load_vtable) X(load_vtable_slot) X(load_class_slot) X(test_class)
// clang-format on

// `slow` has no fast path. `compute` and `leave` do what Form::op says.
enum class Action : std::uint8_t {
#define JITCODE_ENUMERATOR(name) name,
  JITCODE_ACTIONS(JITCODE_ENUMERATOR)
};

// What a handler may take for granted. One that takes less is as right, only slower.
using Shortcuts = std::uint16_t;

constexpr Shortcuts in_accumulator(std::size_t input) {
  return static_cast<Shortcuts>(1U << input);
}
inline constexpr Shortcuts kInAccumulators = 0b111;
inline constexpr Shortcuts kTypeKnown = 1U << 3;  // of the object in the first input
inline constexpr Shortcuts kNoBarrier = 1U << 4;  // for a store of a ref

struct Form {
  static constexpr std::uint8_t kNoConstant = 3;

  Action action = Action::slow;
  Op op = Op::live;
  Scalar scalar = Scalar::i64;  // that of a store is unsigned
  std::uint8_t input_count = 0;
  std::uint8_t constant_at = kNoConstant;
  bool is_negated = false;
  Shortcuts shortcuts = 0;

  [[nodiscard]] constexpr bool takes(Shortcuts shortcut) const {
    return (shortcuts & shortcut) != 0;
  }

  [[nodiscard]] constexpr Form plain() const {
    return {action, op, scalar, input_count, constant_at, is_negated};
  }

  // The compiler is much quicker with this for a template argument.
  [[nodiscard]] constexpr Word key() const { return std::bit_cast<Word>(*this); }

  // `spelling` has a letter for each input: s from its slot, a from an accumulator, c a constant.
  // Then ! if the type is known, + if no barrier is needed, and ~ for a negated branch.
  [[nodiscard]] constexpr Form spelled(std::string_view spelling) const {
    Form form = *this;
    for (const char letter : spelling) {
      if (letter == 'c') form.constant_at = form.input_count;
      if (letter == 'a') form.shortcuts |= in_accumulator(form.input_count);
      if (letter == 's' || letter == 'a' || letter == 'c') ++form.input_count;
      if (letter == '!') form.shortcuts |= kTypeKnown;
      if (letter == '+') form.shortcuts |= kNoBarrier;
      if (letter == '~') form.is_negated = true;
    }
    return form;
  }

  auto operator<=>(const Form&) const = default;
};

constexpr Form form(Op op, std::string_view spelling = "") {
  return Form{info(op).returns ? Action::leave : Action::compute, op}.spelled(spelling);
}

constexpr Form form(Action action, Scalar scalar, std::string_view spelling = "") {
  return Form{.action = action, .scalar = scalar}.spelled(spelling);
}

constexpr Form form(Action action, std::string_view spelling = "") {
  return form(action, Scalar::i64, spelling);
}

// As the arguments of the call of `form` that makes it.
std::string format_form(const Form& form);

// What one handler runs.
class Sequence {
 public:
  static constexpr std::size_t kLongest = 6;

  constexpr Sequence() = default;
  constexpr Sequence(std::initializer_list<Form> forms)  // NOLINT(*-explicit-*)
      : size_(forms.size()) {
    std::copy_n(forms.begin(), forms.size(), forms_.begin());
  }

  [[nodiscard]] constexpr std::span<const Form> forms() const { return {forms_.data(), size_}; }

  // The order of a table, in which all that start with the same plain forms are side by side.
  static constexpr bool precedes(std::span<const Form> one, std::span<const Form> other) {
    return std::ranges::lexicographical_compare(one, other, {}, &Form::plain, &Form::plain);
  }

 private:
  std::array<Form, kLongest> forms_{};
  std::size_t size_ = 0;
};

}  // namespace jitcode::threaded
