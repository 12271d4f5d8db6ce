// The forms that have a handler. An op with a constant where no form has one gets it from a slot.
#include <jitcode/interp/threaded/compile_sequences.hpp>

namespace jitcode::threaded {
namespace {

constexpr void add_with_constants(Sequences& sequences, Form base,
                                  std::initializer_list<std::uint8_t> positions) {
  sequences.add({{base}, 1});
  for (const std::uint8_t position : positions) sequences.add({{base.with_constant(position)}, 1});
}

// Every op that only computes, with its last input in a slot or constant.
template <Op kOp>
constexpr void add_if_pure(Sequences& sequences) {
  constexpr const OpInfo& kInfo = info(kOp);
  if constexpr (!kInfo.is_hint && !kInfo.returns && !kInfo.implicit_write &&
                !kInfo.has(Role::cases) && !kInfo.has(Role::call)) {
    using Shape = ShapeOf<kFunctionOf<kOp>>;
    if (Shape::kNeedsCpu) return;
    add_with_constants(sequences, form(kOp), {});
    if (Shape::kOperandCount == 2 || kOp == Op::int_copy) {
      sequences.add(
          {{form(kOp).with_constant(static_cast<std::uint8_t>(Shape::kOperandCount - 1))}, 1});
    }
  }
}

constexpr Sequences kSequences = [] {
  Sequences sequences;
#define JITCODE_OP_GROUP(title)
#define JITCODE_OP(number, name, ...) add_if_pure<Op::name>(sequences);
#include <jitcode/ir/ops.def>

  for (const Op op :
       {Op::int_sub, Op::float_add, Op::float_sub, Op::float_mul, Op::float_truediv}) {
    sequences.add({{form(op).with_constant(0)}, 1});
  }
  for (const Action action : {Action::floored_div, Action::floored_mod})
    add_with_constants(sequences, form(action), {1});
  for (const Action action : {Action::leave, Action::allocate_array})
    add_with_constants(sequences, form(action), {0});
  for (const Action action :
       {Action::square_root, Action::call, Action::call_computed, Action::jump_by_table,
        Action::allocate, Action::load_length, Action::load_vtable}) {
    add_with_constants(sequences, form(action), {});
  }
  for (const Scalar scalar :
       {Scalar::i8, Scalar::u8, Scalar::i16, Scalar::u16, Scalar::i32, Scalar::u32, Scalar::i64}) {
    add_with_constants(sequences, form(Action::load_field, scalar), {0});
    add_with_constants(sequences, form(Action::load_item, scalar), {0, 1});
    add_with_constants(sequences, form(Action::load_slot, scalar), {});
    add_with_constants(sequences, form(Action::load_interior, scalar), {});
    add_with_constants(sequences, form(Action::load_raw_item, scalar), {1});
  }
  for (const Scalar scalar : {Scalar::u8, Scalar::u16, Scalar::u32, Scalar::i64, Scalar::ref}) {
    add_with_constants(sequences, form(Action::store_field, scalar), {0, 1});
    add_with_constants(sequences, form(Action::store_item, scalar), {1, 2});
    add_with_constants(sequences, form(Action::store_interior, scalar), {});
    if (scalar != Scalar::ref)
      add_with_constants(sequences, form(Action::store_raw_item, scalar), {1});
  }
  for (const Scalar scalar : {Scalar::u8, Scalar::u32}) {
    add_with_constants(sequences, form(Action::load_string_length, scalar), {});
    add_with_constants(sequences, form(Action::load_character, scalar), {1});
    add_with_constants(sequences, form(Action::store_character, scalar), {2});
  }
  return sequences;
}();

constexpr auto kCompiled = compile_sequences<kSequences>();

}  // namespace

std::span<const CompiledSequence> single_forms() { return kCompiled; }

}  // namespace jitcode::threaded
