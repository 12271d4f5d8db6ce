#include <jitcode/tools/fuzz/op_patterns.hpp>

#include <algorithm>

#include <absl/strings/str_cat.h>

#include <jitcode/tools/fuzz/pattern.hpp>
#include <jitcode/tools/fuzz/sorts.hpp>

namespace jitcode::fuzz {
namespace {

using absl::StrCat;

// Where an op with a descr can load or store.
struct Place {
  Role role;  // of the op's last descr; Role::list if it has a field and an array
  const char* holder;
  const char* descr;
  const char* item;
  std::uint8_t weight = 1;

  [[nodiscard]] bool is_read_only() const { return std::string_view(holder) == "vtable"; }
};

constexpr auto kPlaces = std::to_array<Place>({
    {Role::field, "Node", "FieldDescr<Node.value>", "i", 6},
    {Role::field, "Node", "FieldDescr<Node.small>", "i", 3},
    {Role::field, "Node", "FieldDescr<Node.weight>", "f", 2},
    {Role::field, "Node", "FieldDescr<Node.next>", "Node", 5},
    {Role::field, "Node", "FieldDescr<Node.other>", "maybe", 3},
    {Role::field, "Node", "FieldDescr<Node.any>", "r"},
    {Role::field, "Leaf", "FieldDescr<Leaf.value>", "i"},
    {Role::field, "Leaf", "FieldDescr<Leaf.extra>", "i", 2},
    {Role::field, "Twig", "FieldDescr<Twig.extra>", "i"},
    {Role::field, "Cell", "FieldDescr<Cell.first>", "i"},
    {Role::field, "Cell", "FieldDescr<Cell.second>", "i"},
    {Role::field, "Cell", "FieldDescr<Cell.held>", "r"},
    {Role::field, "IntList", "FieldDescr<List.length>", "i"},
    {Role::field, "IntList", "FieldDescr<List.items>", "Ints"},
    {Role::field, "RefList", "FieldDescr<List.items>", "Refs"},
    {Role::field, "open", "FieldDescr<Open.number>", "i"},
    {Role::field, "open", "FieldDescr<Open.link>", "r"},
    {Role::array, "Ints", "ArrayDescr(Ints)", "i", 6},
    {Role::array, "Words", "ArrayDescr(Words)", "i", 4},
    {Role::array, "Floats", "ArrayDescr(Floats)", "f", 2},
    {Role::array, "Refs", "ArrayDescr(Refs)", "maybe", 4},
    {Role::array, "items", "<ArrayDescr object at 0x20>", "i"},
    {Role::array, "Words", "<ArrayDescr object at 0x20>", "i"},
    {Role::list, "IntList", "FieldDescr<List.items>, ArrayDescr(Ints)", "i"},
    {Role::list, "FloatList", "FieldDescr<List.items>, ArrayDescr(Floats)", "f"},
    {Role::list, "RefList", "FieldDescr<List.items>, ArrayDescr(Refs)", "maybe"},
    {Role::interior, "Entries", "InteriorFieldDescr(Entries, 'small')", "i"},
    {Role::interior, "Entries", "InteriorFieldDescr(Entries, 'value')", "i"},
    {Role::interior, "Entries", "InteriorFieldDescr(Entries, 'key')", "maybe"},
    {Role::interior, "Entries", "InteriorFieldDescr(Entries, 'weight')", "f"},
    {Role::raw_field, "raw", "FieldDescr<Raw.small>", "i"},
    {Role::raw_field, "raw", "FieldDescr<Raw.value>", "i"},
    {Role::raw_field, "raw", "FieldDescr<Raw.weight>", "f"},
    {Role::raw_field, "vtable", "FieldDescr<Node_vtable.tag>", "i"},
    {Role::raw_field, "vtable", "FieldDescr<Node_vtable.ratio>", "f"},
    {Role::raw_field, "vtable", "FieldDescr<Node_vtable.label>", "maybe"},
    {Role::raw_array, "raw", "ArrayDescr({i8|u8|i16|u16|i32|u32|i64})", "i", 2},
    {Role::raw_array, "raw", "ArrayDescr(f64)", "f"},
});

// What follows the name of an op whose signature does not say enough.
std::string special_operands(Op op) {
  const auto made = [](const char* sort) {
    const std::string_view maker = find_sort(sort)->maker;
    return std::string(maker.substr(maker.find(' ') + 1));
  };
  switch (op) {
    case Op::int_push: return "{i}\n{block}int_pop -> {=i}";
    case Op::ref_push: return "{{Node}|{r}}\n{block}ref_pop -> {=r}";
    case Op::float_push: return "{f}\n{block}float_pop -> {=f}";
    case Op::ref_copy: return "{{Node} -> {=Node}|{maybe} -> {=maybe}|{r} -> {=r}}";
    case Op::int_lshift:
    case Op::int_rshift:
    case Op::uint_rshift: return "{i}, {shift} -> {=i}";
    case Op::int_signext: return "{i}, ${1|2|4|8|3} -> {=i}";
    case Op::int_floordiv:
    case Op::int_mod:
    case Op::uint_floordiv: return "{i}, {divisor} -> {=i}";
    case Op::cast_int_to_ptr: return made("tagged");
    case Op::cast_ptr_to_int: return "{tagged} -> {=odd}";
    case Op::assert_not_none: return "{Node}";
    case Op::guard_class: return "{Node} -> {=vtable}";
    case Op::switch_:
      return "{{index}|{i}}, <SwitchDictDescr {0|-1|-9223372036854775808}:{out}{|, 1:{out}}"
             "{|, 2:{out}}{|, 3:{out}|, 1000:{out}|, 9223372036854775807:{out}}>";
    case Op::debug_fatalerror: return "{str}";
    case Op::raise: return "{Node}\n{catch}";
    case Op::goto_if_exception_mismatch: return "{vtable}, {out}";
    case Op::last_exception: return "-> {=vtable}";
    case Op::last_exc_value: return "-> {=Node}";
    case Op::new_: return StrCat("{", made("Cell"), "|", made("open"), "}");
    case Op::new_with_vtable: return made("Leaf") + "{|\nref_copy {1} -> {=Leaf}}";
    case Op::new_array:
      return StrCat("{", made("Ints"), "|", made("Words"), "|", made("Floats"), "}");
    case Op::new_array_clear: return StrCat("{", made("Refs"), "|", made("Entries"), "}");
    case Op::newlist: return made("IntList");
    case Op::newlist_clear: return made("RefList");
    case Op::newlist_hint: return made("FloatList");
    case Op::record_quasiimmut_field:
      return "{Node}, FieldDescr<Node.value>, FieldDescr<Node.mutate_value>";
    case Op::jit_force_quasi_immutable: return "{Node}, FieldDescr<Node.mutate_value>";
    case Op::check_neg_index: return "{Words}, {$-1|$-4|{i}}, ArrayDescr(Words) -> {=i}";
    case Op::check_resizable_neg_index:
      return "{IntList}, {$-1|{i}}, FieldDescr<List.length> -> {=i}";
    case Op::gc_load_indexed_i:
      return "{{Words}, {index}, ${1|8}, $16, ${1|2|4|8|-1|-2|-4|-8}|{str}, {index}, $1, $24, "
             "${1|-1}} "
             "-> {=i}";
    case Op::gc_load_indexed_f: return "{{Floats}|{Words}}, {index}, $8, $16, $8 -> {=f}";
    case Op::gc_store_indexed_i:
      return "{Words}, {index}, {i}, ${1|8}, $16, {$8, ArrayDescr(i64)|$2, ArrayDescr(u16)}";
    case Op::gc_store_indexed_f:
      return "{{Floats}|{Words}}, {index}, {f}, $8, $16, $8, ArrayDescr(f64)";
    case Op::newstr: return made("str");
    case Op::strlen:
    case Op::strhash: return "{str} -> {=i}";
    case Op::strgetitem: return "{str}, {index} -> {=char}";
    case Op::strsetitem: return "{str}, {index}, {char}";
    case Op::copystrcontent: return "{str}, {str}, ${0|1}, ${0|1}, {index}";
    case Op::newunicode: return made("unicode");
    case Op::unicodelen:
    case Op::unicodehash: return "{unicode} -> {=i}";
    case Op::unicodegetitem: return "{unicode}, {index} -> {=i}";
    case Op::unicodesetitem: return "{unicode}, {index}, {{char}|$65535}";
    case Op::copyunicodecontent: return "{unicode}, {unicode}, ${0|1}, ${0|1}, {index}";
    case Op::str_guard_value: return "{str}, $0, <CallDescr(rr) EF=0> -> {=str}";
    case Op::loop_header: return "$9";
    case Op::jit_merge_point: return "$9, I[{i}], R[], F[], I[], R[{r}], F[{f}]";
    default: return {};
  }
}

bool is_store(const OpInfo& op) { return op.result == Kind::void_; }

bool can_access(const OpInfo& op, const Place& place) {
  if (op.parameter_count == 0 || (is_store(op) && place.is_read_only())) return false;
  const Parameter& descr = op.parameters().back();
  const Role role = op.has(Role::field) && op.has(Role::array) ? Role::list : descr.role;
  return is_descr(descr.role) && role == place.role &&
         (descr.kind == Kind::void_ || descr.kind == find_sort(place.item)->kind);
}

// The operands are the holder, then an index and an item to store as far as the op has them.
std::string access_pattern(const OpInfo& op, const Place& place, std::string_view holder_mode = "",
                           std::string_view index_mode = "") {
  const auto values = std::ranges::count(op.parameters(), Role::value, &Parameter::role);
  std::string text(op.name);
  text.append(" {").append(holder_mode).append(holder_mode == "1" ? "" : place.holder) += "}, ";
  if (values == (is_store(op) ? 3 : 2))
    text.append("{").append(index_mode) += index_mode == "2" ? "}, " : "index}, ";
  if (is_store(op)) return StrCat(text, "{", place.item, "}, ", place.descr);
  const bool gives_item = op.parameters().back().kind != Kind::void_;
  return StrCat(text, place.descr, " -> {=", gives_item ? place.item : "i", "}");
}

template <class Accept>
const Place* pick_place(Dice& dice, Accept accept) {
  std::vector<const Place*> places;
  for (const Place& place : kPlaces) {
    if (accept(place)) places.insert(places.end(), place.weight, &place);
  }
  return places.empty() ? nullptr : dice.pick(places);
}

std::string pattern_by_signature(const OpInfo& op, std::string_view label) {
  std::string text(op.name);
  std::string_view separator = " ";
  for (const Parameter& parameter : op.parameters()) {
    text += std::exchange(separator, ", ");
    const std::string value = {'{', letter_of(parameter.kind), '}'};
    if (parameter.role == Role::value) text += value;
    if (parameter.role == Role::label) text += label;
    if (parameter.role == Role::call) text += "<CallDescr(ir) EF=0>";
    if (parameter.role == Role::list) text += list_pattern(parameter.kind, value);
  }
  if (op.result != Kind::void_) text += std::string(" -> {=") + letter_of(op.result) + '}';
  return text;
}

std::string unguarded_pattern(Op op, Dice& dice) {
  const OpInfo& row = info(op);
  if (const std::string operands = special_operands(op); !operands.empty())
    return StrCat(std::string(row.name), " ", operands);
  if (op == Op::reraise) return "reraise\n{catch}";
  const Place* const place = pick_place(dice, [&](const Place& at) { return can_access(row, at); });
  return place != nullptr ? access_pattern(row, *place) : pattern_by_signature(row, "{out}");
}

// Those that load or store, and need nothing special.
std::vector<const OpInfo*> ops_on(const Place& place, bool stores) {
  std::vector<const OpInfo*> ops;
  for (std::size_t number = 0; number < kOpCount; ++number) {
    const OpInfo& row = op_table::kRows[number];
    if (is_store(row) == stores && can_access(row, place) &&
        row.parameters().back().kind != Kind::void_ &&
        special_operands(static_cast<Op>(number)).empty())
      ops.push_back(&row);
  }
  return ops;
}

}  // namespace

std::string pattern_of(Op op, Dice& dice) {
  const OpInfo& row = info(op);
  // A pop comes with its push, and a catch_exception with what it follows.
  const bool pops = row.implicit_read && row.implicit_read != kExceptionRegister;
  if (row.calls || row.returns || pops || op == Op::catch_exception) return {};
  std::string text = unguarded_pattern(op, dice);
  if (op == Op::debug_fatalerror || op == Op::unreachable)
    return StrCat("goto_if_not_int_eq {i}, {i}, {@1}\n", text, "\n{@1}:");
  if (!row.falls_through) text = StrCat(branch_pattern("{@1}", dice), "\n", text, "\n{@1}:");
  return row.implicit_read == kExceptionRegister ? "{caught}" + text : text;
}

std::string list_pattern(Kind kind, const std::string& items) {
  return "IRF"[static_cast<std::size_t>(kind)] + ('[' + items + ']');
}

std::string branch_pattern(std::string_view label, Dice& dice) {
  constexpr auto kFirst = static_cast<std::size_t>(Op::goto_if_not);
  const Op last = dice.percent(50) ? Op::goto_if_not_int_ge : Op::goto_if_not_ptr_nonzero;
  const std::size_t count = static_cast<std::size_t>(last) - kFirst + 1;
  return pattern_by_signature(op_table::kRows[kFirst + dice.below(count)], label);
}

std::vector<std::string> patterns_on_one_place(Dice& dice) {
  const Place& place = *pick_place(dice, [](const Place& at) { return !at.is_read_only(); });
  const auto pick_op = [&](bool stores) -> const OpInfo& {
    const std::vector<const OpInfo*> ops = ops_on(place, stores);
    return *(dice.percent(70) ? ops[0] : dice.pick(ops));
  };
  const OpInfo& load = pick_op(false);
  const OpInfo& store = pick_op(true);
  const std::string any_store = access_pattern(store, place);
  return {access_pattern(load, place), any_store,
          StrCat("{", access_pattern(load, place, "1:", "2:"), "|",
                 access_pattern(store, place, "1:", "2:"), "}\n{", any_store, "\n|",
                 access_pattern(store, place, "1"), "\n|{block}|{call}|}",
                 access_pattern(load, place, "1", "2"))};
}

}  // namespace jitcode::fuzz
