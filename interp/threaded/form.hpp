// A form is an op narrowed down to a case that needs no decisions at run time: how wide its field
// is, and which input is a constant. Handlers are compiled for forms, and for sequences of them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include <jitcode/interp/threaded/step.hpp>

namespace jitcode::threaded {

enum class Action : std::uint8_t {
  compute,  // an op that needs no Cpu: Form::op
  floored_div,
  floored_mod,
  square_root,
  leave,
  call,
  call_computed,
  jump_by_table,
  allocate,
  allocate_array,
  load_field,
  store_field,
  load_item,
  store_item,
  load_length,
  load_character,
  store_character,
  load_string_length,
  load_vtable,
  load_slot,
  load_interior,
  store_interior,
  load_raw_item,
  store_raw_item,
};

struct Form {
  static constexpr std::uint8_t kNoConstant = 3;

  Action action = Action::compute;
  Op op = Op::live;
  // A load of 64 bits is i64, whatever its kind. A store is unsigned, or ref if it needs a barrier.
  Scalar scalar = Scalar::i64;
  std::uint8_t constant_at = kNoConstant;

  [[nodiscard]] constexpr Form with_constant(std::uint8_t position) const {
    return {action, op, scalar, position};
  }

  [[nodiscard]] constexpr std::uint32_t key() const {
    return (static_cast<std::uint32_t>(action) << 24) | (static_cast<std::uint32_t>(op) << 16) |
           (static_cast<std::uint32_t>(scalar) << 8) | constant_at;
  }
};

constexpr Form form(Op op) { return {.op = op}; }
constexpr Form form(Action action, Scalar scalar = Scalar::i64) {
  return {.action = action, .scalar = scalar};
}

struct Sequence {
  static constexpr std::size_t kLongest = 4;

  std::array<Form, kLongest> forms{};
  std::size_t size = 0;
};

struct CompiledSequence {
  Sequence sequence;
  Handler handler = nullptr;
};

// The inputs that a node's form reads: not a function that is known, nor arguments in place.
std::span<Input> form_inputs(Node& node);

// The form of `node`, constants aside; nothing if it has only its plain semantics.
std::optional<Form> base_form(const Node& node);

// Null if there is none.
Handler handler_for(std::span<const Form> forms);

std::span<const CompiledSequence> single_forms();
std::span<const CompiledSequence> fused_pairs();
std::span<const CompiledSequence> fused_idioms();

}  // namespace jitcode::threaded
