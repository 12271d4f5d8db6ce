#include <jitcode/tools/fuzz/sorts.hpp>

#include <algorithm>

#include <jitcode/ir/literal.hpp>
#include <jitcode/tools/fuzz/pattern.hpp>

namespace jitcode::fuzz {
namespace {

constexpr Kind kInt = Kind::int_;
constexpr Kind kRef = Kind::ref;

// Every array and string has four items or more, and every Node's `next` is a Node.
constexpr auto kSorts = std::to_array<Sort>({
    {"i", kInt, "", "", "int_copy {$i} -> {+i}"},
    {"r", kRef, "", "{null|a_node|a_leaf|some_text}", "new SizeDescr(Cell) -> {+r}"},
    {"f", Kind::float_, "", "", "{cast_int_to_float {i}|float_copy {$f}} -> {+f}"},
    {"index", kInt, "shift", "{0|1|2|3}", "{int_and {i}, $3|uint_rshift {i}, $62} -> {+index}"},
    {"Node", kRef, "maybe", "{a_node|a_node|a_leaf|a_twig}",
     "{new_with_vtable SizeDescr({Node|Leaf|Twig|Bud}) -> {1:+Node}\n"
     "setfield_gc_r {1}, {Node}, FieldDescr<Node.next>|"
     "getfield_gc_r {Node}, FieldDescr<Node.next> -> {+Node}}"},
    {"maybe", kRef, "r", "{null|a_node|a_leaf}",
     "getfield_gc_r {Node}, FieldDescr<Node.other> -> {+maybe}"},
    {"Leaf", kRef, "Node", "a_leaf",
     "new_with_vtable SizeDescr({Leaf|Bud}) -> {1:+Leaf}\n"
     "setfield_gc_r {1}, {Node}, FieldDescr<Node.next>"},
    {"Twig", kRef, "Node", "a_twig",
     "new_with_vtable SizeDescr(Twig) -> {1:+Twig}\n"
     "setfield_gc_r {1}, {Node}, FieldDescr<Node.next>"},
    {"Cell", kRef, "r", "a_cell", "new SizeDescr(Cell) -> {+Cell}"},
    {"Ints", kRef, "r", "some_ints", "new_array {length}, ArrayDescr(Ints) -> {+Ints}"},
    {"Words", kRef, "r", "some_words", "new_array {length}, ArrayDescr(Words) -> {+Words}"},
    {"Floats", kRef, "r", "some_floats", "new_array {length}, ArrayDescr(Floats) -> {+Floats}"},
    {"Refs", kRef, "r", "some_refs", "new_array_clear {length}, ArrayDescr(Refs) -> {+Refs}"},
    {"Entries", kRef, "r", "some_entries",
     "new_array_clear {length}, ArrayDescr(Entries) -> {+Entries}"},
    {"IntList", kRef, "r", "an_int_list",
     "newlist {length}, SizeDescr(List), FieldDescr<List.length>, FieldDescr<List.items>, "
     "ArrayDescr(Ints) -> {+IntList}"},
    {"FloatList", kRef, "r", "a_float_list",
     "newlist_hint {length}, SizeDescr(List), FieldDescr<List.length>, FieldDescr<List.items>, "
     "ArrayDescr(Floats) -> {+FloatList}"},
    {"RefList", kRef, "r", "a_ref_list",
     "newlist_clear {length}, SizeDescr(List), FieldDescr<List.length>, FieldDescr<List.items>, "
     "ArrayDescr(Refs) -> {+RefList}"},
    {"str", kRef, "r", "some_text", "newstr {length} -> {+str}"},
    {"unicode", kRef, "r", "some_unicode", "newunicode {length} -> {+unicode}"},
    {"tagged", kRef, "r", "", "cast_int_to_ptr {odd} -> {+tagged}"},
    // As in a dump, these two have no declaration.
    {"open", kRef, "r", "", "new <SizeDescr object at {0x10|0x18}> -> {+open}"},
    {"items", kRef, "r", "", "new_array {length}, <ArrayDescr object at 0x20> -> {+items}"},
    {"raw", kInt, "", "some_raw",
     "residual_call_ir_i $<* fn raw_malloc>, I[$32], R[], "
     "<CallDescr(i) EF=5 OS_RAW_MALLOC_VARSIZE_CHAR> -> {+raw}"},
    {"vtable", kInt, "", "{Node|Leaf|Twig|Bud}", "guard_class {Node} -> {+vtable}"},
    {"length", kInt, "shift", "{4|4|5|8}", "int_copy {$length} -> {+length}"},
    {"shift", kInt, "char", "{1|2|7|8|31|32|62|63}", "int_and {i}, $63 -> {+shift}"},
    {"char", kInt, "i", "{0|97|127|128|255}", "int_and {i}, $255 -> {+char}"},
    {"divisor", kInt, "i", "", "int_or {i}, ${1|2|-8} -> {+divisor}"},
    {"odd", kInt, "divisor", "{1|-1|7|9223372036854775807}", "int_or {i}, $1 -> {+odd}"},
    {"trips", kInt, "shift", "{0|1|2|3|4|4}", "int_and {i}, $3 -> {+trips}"},
    {"depth", kInt, "trips", "{1|2|3}", "int_copy $1 -> {+depth}"},
});

// In the order they are written: each names only what is above it.
struct Declaration {
  std::string_view name;
  std::string_view pattern;
};

constexpr auto kDeclarations = std::to_array<Declaration>({
    {"Node",
     ".class Node { value: i64, small: {int}, weight: f64, next: ref, other: ref, any: ref, "
     "mutate_value: ref, slot tag: {u8|u8|i64|{int}} = 1, slot ratio: f64 = 0.5, slot label: ref, "
     "slot method = {method} }"},
    {"a_node", ".object a_node = Node { value: {$i}, small: {$shift}, next: a_node }"},
    {"Leaf", ".class Leaf : Node { extra: {int}, tag = 2, ratio = -2.5, method = {method} }"},
    {"Twig", ".class Twig : Node { extra: {int}, tag = 3, label = a_node, method = {method} }"},
    {"Bud", ".class Bud : Leaf { tag = 0 }"},
    {"a_leaf", ".object a_leaf = Leaf { value: {$i}, weight: {$f}, next: a_node, other: a_leaf }"},
    {"a_twig", ".object a_twig = Twig { value: {$i}, extra: {$shift}, next: a_leaf }"},
    {"Cell", ".struct Cell { first: {int}, second: {int}, held: ref }"},
    {"a_cell", ".object a_cell = Cell { first: {$shift}, second: {$shift} }"},
    {"Ints", ".array Ints = {u8|{int}|{int}}"},
    {"Words", ".array Words = i64"},
    {"Floats", ".array Floats = f64"},
    {"Refs", ".array Refs = ref"},
    {"Entries", ".array Entries { small: {int}, key: ref, value: i64, weight: f64 }"},
    {"some_ints", ".object some_ints = Ints[{$shift}, {$shift}, 127, 0]"},
    {"some_words", ".object some_words = Words[{$i}, {$i}, {$i}, {$i}{|, {$i}}]"},
    {"some_floats", ".object some_floats = Floats[{$f}, {$f}, {$f}, 1.5]"},
    {"some_refs", ".object some_refs = Refs[null, a_node, null, a_node]"},
    {"some_entries", ".object some_entries = Entries[{ value: {$i} }, { small: 1 }, { }, { }]"},
    {"List", ".struct List { length: i64, items: ref }"},
    {"an_int_list", ".object an_int_list = List { length: 4, items: some_ints }"},
    {"a_float_list", ".object a_float_list = List { length: 3, items: some_floats }"},
    {"a_ref_list", ".object a_ref_list = List { length: 4, items: some_refs }"},
    {"some_text", R"(.object some_text = "{text|a\xff\x00z|0123456789}")"},
    {"some_unicode", R"(.object some_unicode = u"{text|a\u20ac\x00z}")"},
    {"Raw", ".raw Raw { small: {int}, value: {int}, weight: f64 }"},
    {"some_raw", ".object some_raw = raw i64[{$i}, {$i}, {$i}, {$i}]"},
    {"int_log", ".object int_log = i64[0, 0, 0, 0, 0, 0, 0, 0]"},
    {"ref_log", ".object ref_log = ref[null, null, null, null, null, null, null, null]"},
    {"float_log", ".object float_log = f64[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]"},
    {"'see'", ".stub see"},
    {"'sprout'", ".stub sprout {returns|returns|raises} Leaf { value: {$i}, next: a_node }"},
});

std::string fill_declaration(std::string_view pattern, std::span<const std::string> methods,
                             Dice& dice) {
  std::string text;
  for_each_hole(
      choose(pattern, dice), [&](std::string_view literal) { text += literal; },
      [&](const Hole& hole) {
        if (hole.name == "method") {
          text += methods.empty() ? "0" : dice.pick(methods);
        } else {
          text += hole.name == "int" ? choose(kAnyIntScalar, dice)
                                     : make_constant(*find_sort(hole.name), dice);
        }
      });
  return text + '\n';
}

}  // namespace

bool Sort::is_a(const Sort& other) const {
  if (this == &other) return true;
  return kind == other.kind && !wider.empty() && find_sort(wider)->is_a(other);
}

const Sort* find_sort(std::string_view name) {
  const auto* const found = std::ranges::find(kSorts, name, &Sort::name);
  return found == kSorts.end() ? nullptr : found;
}

const Sort& widest_sort(Kind kind) { return kSorts.at(static_cast<std::size_t>(kind)); }

std::string make_constant(const Sort& sort, Dice& dice) {
  constexpr auto kLandmarks = std::to_array<std::int64_t>({0, 4, 10, 1000});
  if (!sort.constants.empty()) return choose(sort.constants, dice);
  if (sort.kind == Kind::float_) return format_float(dice.make_float(kLandmarks));
  const std::int64_t number = dice.make_int(kLandmarks);
  return std::to_string(number == 0 && sort.name == "divisor" ? 3 : number);
}

std::string declarations_for(std::string_view code, std::span<const std::string> methods,
                             Dice& dice) {
  std::string text;
  for (auto wanted = kDeclarations.rbegin(); wanted != kDeclarations.rend(); ++wanted) {
    if (code.find(wanted->name) != std::string::npos ||
        text.find(wanted->name) != std::string::npos)
      text.insert(0, fill_declaration(wanted->pattern, methods, dice));
  }
  return text;
}

}  // namespace jitcode::fuzz
