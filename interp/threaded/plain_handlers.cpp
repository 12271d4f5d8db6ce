// The forms that there are. An op with a constant where no form has one gets it from a slot.
#include <jitcode/interp/lowering/opposites.hpp>
#include <jitcode/interp/threaded/compile_sequences.hpp>
#include <jitcode/interp/threaded/handlers.hpp>

namespace jitcode::threaded {
namespace {

struct Forms {
  std::array<Form, 400> forms{};
  std::size_t count = 0;

  constexpr void add(Form base, std::initializer_list<std::string_view> spellings) {
    for (const std::string_view spelling : spellings) forms.at(count++) = base.spelled(spelling);
  }

  template <Op kOp>
  constexpr void add_if_it_computes() {
    if constexpr (only_computes<kOp>()) {
      constexpr std::size_t kInputs = ShapeOf<kFunctionOf<kOp>>::kOperandCount;
      Form base = form(kOp);
      add(base, {std::string_view("sss", kInputs)});
      if (kInputs == 2) add(base, {"sc"});
      base.is_negated = true;
      if (kInputs == 0 || !info(kOp).has(Role::label) || info(kOp).result != Kind::void_ ||
          opposite_of(kOp))
        return;
      add(base, {std::string_view("sss", kInputs)});
      if (kInputs == 2) add(base, {"sc"});
    }
  }
};

constexpr void add_arithmetic(Forms& forms) {
  using enum Op;
#define JITCODE_OP_GROUP(title)
#define JITCODE_OP(number, name, ...) forms.add_if_it_computes<name>();
#include <jitcode/ir/ops.def>
  for (const Op op : {int_copy, ref_copy, float_copy}) forms.add(form(op), {"c"});
  for (const Op op : {int_sub, int_lshift, float_add, float_sub, float_mul, float_truediv})
    forms.add(form(op), {"cs"});
  for (const Op op : {int_return, ref_return, float_return}) forms.add(form(op), {"s", "c"});
  forms.add(form(void_return), {""});
}

constexpr void add_accesses(Forms& forms) {
  using enum Action;
  using enum Scalar;
  for (const Scalar scalar : {i8, u8, i16, u16, i32, u32, i64, f64, ref}) {
    forms.add(form(load_field, scalar), {"s", "c"});
    forms.add(form(load_item, scalar), {"ss", "cs", "sc"});
    forms.add(form(load_interior, scalar), {"ss"});
    if (scalar == ref) continue;
    forms.add(form(load_vtable_slot, scalar), {"s"});
    forms.add(form(load_class_slot, scalar), {"s"});
    if (scalar != f64) forms.add(form(load_raw_item, scalar), {"ss", "sc"});
  }
  for (const Scalar scalar : {u8, u16, u32, i64, f64, ref}) {
    forms.add(form(store_field, scalar), {"ss", "cs", "sc"});
    forms.add(form(store_item, scalar), {"sss", "css", "scs", "ssc"});
    forms.add(form(store_interior, scalar), {"sss"});
    if (scalar < f64) forms.add(form(store_raw_item, scalar), {"sss", "scs"});
  }
  for (const Scalar scalar : {u8, u32}) {
    forms.add(form(load_string_length, scalar), {"s"});
    forms.add(form(load_hash, scalar), {"s"});
    forms.add(form(load_character, scalar), {"ss", "cs", "sc"});
    forms.add(form(store_character, scalar), {"sss", "scs", "ssc"});
  }
}

constexpr Forms kForms = [] {
  using enum Action;
  Forms forms;
  add_arithmetic(forms);
  add_accesses(forms);
  for (const Action action : {floor_div, floor_mod, uint_div, uint_mod, equal_strings, wrap_index})
    forms.add(form(action), {"ss", "sc"});
  for (const Action action :
       {div_by_constant, mod_by_constant, uint_div_by_constant, uint_mod_by_constant})
    forms.add(form(action), {"sc"});
  for (const Action action : {take_root, call_computed, jump_by_table, load_length, load_vtable})
    forms.add(form(action), {"s"});
  for (const Action action : {call_known, allocate}) forms.add(form(action), {""});
  forms.add(form(allocate_array), {"s", "c"});
  forms.add(form(test_class), {"sc", "sc~"});
  return forms;
}();

constexpr auto kSequences = [] {
  std::array<Form, kForms.count> sorted;
  std::copy_n(kForms.forms.begin(), sorted.size(), sorted.begin());
  std::ranges::sort(sorted);
  std::array<Sequence, kForms.count> sequences;
  std::ranges::transform(sorted, sequences.begin(), [](Form one) { return Sequence{one}; });
  return sequences;
}();

constexpr auto kHandlers = compile_sequences<kSequences>();

}  // namespace

HandlerTable plain_handlers() { return {kSequences, kHandlers}; }

}  // namespace jitcode::threaded
