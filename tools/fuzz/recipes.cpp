#include <jitcode/tools/fuzz/recipes.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <jitcode/runtime/value.hpp>

namespace jitcode::fuzz {
namespace {

using threaded::Action;
using Holder = Recipe::Holder;

struct Row {
  Action action;
  Holder holder;
  std::string_view signature;  // `v` is the kind of the form's scalar
  std::string_view text;
};

// clang-format off
constexpr auto kRows = std::to_array<Row>({
    {Action::take_root, Holder::none, "f>f", "residual_call_irf_f $<* fn root>, I[], R[], F[{0}], <CallDescr(f) EF=0 OS_MATH_SQRT>"},
    {Action::equal_strings, Holder::text, "rr>i", "residual_call_r_i $<* fn equal>, R[{0}, {1}], <CallDescr(rr) EF=0 OS_STR_EQUAL>"},
    {Action::call_known, Holder::none, ">i", "inline_call_r_i <JitCode 'callee'>, R[]"},
    {Action::call_computed, Holder::function, "i>i", "residual_call_r_i {0}, R[], <CallDescr() EF=5>"},
    {Action::jump_by_table, Holder::none, "i>", "switch {0}, <SwitchDictDescr 1:{label}, 3:{label}>"},
    {Action::allocate, Holder::none, ">r", "new_with_vtable SizeDescr(Box)"},
    {Action::allocate_array, Holder::none, "i>r", "new_array_clear {0}, ArrayDescr({type})"},
    {Action::load_field, Holder::box, "r>v", "getfield_gc_{kind} {0}, FieldDescr<Box.{member}>"},
    {Action::store_field, Holder::box, "rv>", "setfield_gc_{kind} {0}, {1}, FieldDescr<Box.{member}>"},
    {Action::load_item, Holder::array, "ri>v", "getarrayitem_gc_{kind} {0}, {1}, ArrayDescr({type})"},
    {Action::store_item, Holder::array, "riv>", "setarrayitem_gc_{kind} {0}, {1}, {2}, ArrayDescr({type})"},
    {Action::load_length, Holder::array, "r>i", "arraylen_gc {0}, ArrayDescr({type})"},
    {Action::wrap_index, Holder::array, "ri>i", "check_neg_index {0}, {1}, ArrayDescr({type})"},
    {Action::load_character, Holder::text, "ri>i", "{type}getitem {0}, {1}"},
    {Action::store_character, Holder::text, "rii>", "{type}setitem {0}, {1}, {2}"},
    {Action::load_string_length, Holder::text, "r>i", "{type}len {0}"},
    {Action::load_hash, Holder::text, "r>i", "{type}hash {0}"},
    {Action::load_interior, Holder::entries, "ri>v", "getinteriorfield_gc_{kind} {0}, {1}, InteriorFieldDescr(Entries, '{member}')"},
    {Action::store_interior, Holder::entries, "riv>", "setinteriorfield_gc_{kind} {0}, {1}, {2}, InteriorFieldDescr(Entries, '{member}')"},
    {Action::load_raw_item, Holder::raw, "ii>i", "getarrayitem_raw_i {0}, {1}, ArrayDescr({type})"},
    {Action::store_raw_item, Holder::raw, "iii>", "setarrayitem_raw_i {0}, {1}, {2}, ArrayDescr({type})"},
    {Action::load_vtable, Holder::box, "r>i", "guard_class {0}"},
    {Action::load_vtable_slot, Holder::vtable, "i>v", "getfield_raw_{kind} {0}, FieldDescr<Box_vtable.{member}>"},
    {Action::load_class_slot, Holder::box, "r>v", "getfield_raw_{kind} {vtable}, FieldDescr<Box_vtable.{member}>"},
    {Action::test_class, Holder::box, "r>",
     "getfield_raw_i {vtable}, FieldDescr<object_vtable.subclassrange_min> -> %i99\n"
     "int_between $Crate.min, %i99, $Crate.max -> %i99\ngoto_if_not_int_ne %i99, $0, {label}"},
});
// clang-format on

std::string_view oopspec_of(Action division) {
  switch (division) {
    case Action::floor_div:
    case Action::div_by_constant: return "OS_INT_PY_DIV";
    case Action::floor_mod:
    case Action::mod_by_constant: return "OS_INT_PY_MOD";
    case Action::uint_div:
    case Action::uint_div_by_constant: return "OS_INT_UDIV";
    default: return "OS_INT_UMOD";
  }
}

Recipe by_signature(const OpInfo& op) {
  Recipe recipe = {.text = std::string(op.name), .result = op.result};
  std::string_view separator = " ";
  for (const Parameter& parameter : op.parameters()) {
    recipe.text += std::exchange(separator, ", ");
    recipe.text +=
        parameter.role == Role::label ? "{label}" : fmt::format("{{{}}}", recipe.inputs.size());
    if (parameter.role == Role::value) recipe.inputs += letter_of(parameter.kind);
  }
  return recipe;
}

}  // namespace

Recipe recipe_for(const threaded::Form& form) {
  if (form.action == Action::compute || form.action == Action::leave)
    return by_signature(info(form.op));
  const auto* const row = std::ranges::find(kRows, form.action, &Row::action);
  if (row == kRows.end()) {
    return {fmt::format(
                "residual_call_ir_i $<* fn {0}>, I[{{0}}, {{1}}], R[], <CallDescr(ii) EF=0 {0}>",
                oopspec_of(form.action)),
            Holder::none, "ii", Kind::int_};
  }
  std::string signature(row->signature);
  std::ranges::replace(signature, 'v', letter_of(kind_of(form.scalar)));
  return {std::string(row->text), row->holder, signature.substr(0, signature.find('>')),
          signature.back() == '>' ? Kind::void_ : kind_of_letter(signature.back())};
}

}  // namespace jitcode::fuzz
