#include "interp/random_program.hpp"

#include <array>
#include <random>

#include <fmt/core.h>

namespace jitcode::testing {
namespace {

constexpr unsigned kFunctions = 4;

// Every function takes two ints and a Node. Its other registers have fixed roles, so that most ops
// do not trap: %r2 holds ints, %r3 bytes, %r4 refs, %r6 structs and %r7 characters; %i6 is an
// index, and %i7 counts loops.
constexpr std::string_view kDeclarations = R"(
.class Node { value: i64, small: i16, weight: f64, next: ref, slot method = last, slot tag: u8 = 1 }
.class Leaf : Node { method = other_last, tag = 2 }
.array Entries { count: i16, key: ref, weight: f64 }
.object world = Node { next: world }
.jitcode last
  int_return %i1
.jitcode other_last
  getfield_gc_i %r0, FieldDescr<Node.value> -> %i0
  int_return %i0
.jitcode small
  goto_if_not_int_eq %i0, $7, fine
  raise %r0
fine:
  getfield_gc_r %r0, FieldDescr<Node.next> -> %r0
  setfield_gc_i %r0, %i1, FieldDescr<Node.value>
  int_return %i0
.jitcode catcher
  inline_call_ir_i <JitCode 'small'>, I[%i1, %i0], R[%r0] -> %i0
  catch_exception caught
  int_return %i0
caught:
  goto_if_exception_mismatch $Leaf, other
  int_return $-1
other:
  reraise
.jitcode main
  inline_call_ir_i <JitCode 'f0'>, I[%i0, $3], R[$world] -> %i0
  int_return %i0
)";

constexpr std::string_view kPrologue = R"(
  int_copy $1 -> %i2
  int_copy $2 -> %i3
  int_copy $0 -> %i6
  int_copy $6 -> %i7
  ref_copy %r0 -> %r1
  float_copy $1.5 -> %f0
  cast_int_to_float %i1 -> %f1
  new_array $8, ArrayDescr(i64) -> %r2
  new_array $8, ArrayDescr(u8) -> %r3
  new_array_clear $8, ArrayDescr(ref) -> %r4
  new_array_clear $8, ArrayDescr(Entries) -> %r6
  newstr $8 -> %r7
)";

// In these, <i> is an int register and <v> one or a constant; <r> is a Node and <n> one or NULL;
// <x> is an index, <f> a float register, <g> one or a constant, <l> a label ahead, <c> a callee.
constexpr auto kStatements = std::to_array<std::string_view>({
    "int_copy <v> -> <i>",
    "int_copy <v> -> <i>",
    "int_add <v>, <v> -> <i>",
    "int_add <i>, <v> -> <i>",
    "int_<sub|mul|and|xor|lt|ge> <v>, <v> -> <i>",
    "int_<rshift|lshift> <v>, <x> -> <i>",
    "int_and <i>, $7 -> %i6",
    "int_copy %i6 -> %i3\nint_add %i3, $1 -> <i>",
    "int_push <i>\nint_copy <v> -> <i>\nint_pop -> <i>",
    "int_<add|sub|mul>_jump_if_ovf <l>, <v>, <v> -> <i>",
    "residual_call_ir_i $<* fn d>, I[<v>, $<2|3|8|1000003|-4|-1>], R[], <CallDescr(ii) EF=0 "
    "OS_INT_PY_<DIV|MOD>> -> <i>",
    "residual_call_ir_i $<* fn u>, I[<v>, $<10|-3>], R[], <CallDescr(ii) EF=0 "
    "OS_INT_<UDIV|UMOD>> -> <i>",
    "float_<add|sub|mul> <g>, <g> -> <f>",
    "goto_if_not_int_<lt|le|gt|ge|eq|ne> <v>, <v>, <l>",
    "goto_if_not_int_<lt|le|gt|ge|eq|ne> <i>, <v>, <l>",
    "goto_if_not_int_<is_zero|is_true> <i>, <l>",
    "goto_if_not_float_<lt|ge|ne> <f>, <g>, <l>",
    "goto_if_not_ptr_<iszero|nonzero> <n>, <l>",
    "goto_if_not_ptr_<eq|ne> <r>, <n>, <l>",
    "goto <l>",
    "int_isconstant <v> -> %i2\ngoto_if_not <%i2|%i2|%i1>, <l>",
    "int_between <v>, <i>, <v> -> %i2\ngoto_if_not %i2, <l>",
    "switch <i>, <SwitchDictDescr 0:<l>, 2:<l>, <3|1000>:<l>>",
    "getfield_gc_i <r>, FieldDescr<Node.<value|small>> -> <i>",
    "getfield_gc_f <r>, FieldDescr<Node.weight> -> <f>",
    "getfield_gc_r <r>, FieldDescr<Node.next> -> <r>",
    "setfield_gc_i <r>, <v>, FieldDescr<Node.<value|small>>",
    "setfield_gc_f <r>, <g>, FieldDescr<Node.weight>",
    "setfield_gc_r <r>, <r>, FieldDescr<Node.next>",
    "setfield_gc_r $world, <r>, FieldDescr<Node.next>",
    "new_with_vtable SizeDescr(<Node|Leaf>) -> %r5\nsetfield_gc_r %r5, <r>, "
    "FieldDescr<Node.next>\nref_copy %r5 -> <r>",
    "getarrayitem_gc_i %r2, <x>, ArrayDescr(i64) -> <i>",
    "getarrayitem_gc_i %r3, <x>, ArrayDescr(u8) -> <i>",
    "setarrayitem_gc_i %r2, <x>, <v>, ArrayDescr(i64)",
    "setarrayitem_gc_i %r3, <x>, <v>, ArrayDescr(u8)",
    "setarrayitem_gc_r %r4, %i6, <r>, ArrayDescr(ref)\nnew_array $3, ArrayDescr(u8) -> "
    "%r5\ngetarrayitem_gc_r %r4, %i6, ArrayDescr(ref) -> <r>",
    "check_neg_index %r2, <%i6|%i6|$-1|$-8>, ArrayDescr(i64) -> %i6",
    "int_<lt|eq|ne> <v>, <v> -> %i2\ngoto_if_not %i2, <l>",
    "guard_class <r> -> %i4\ngetfield_raw_i %i4, FieldDescr<object_vtable.subclassrange_min> -> "
    "%i4\nint_between $Leaf.min, %i4, $Leaf.max -> %i4\ngoto_if_not %i4, <l>",
    "setinteriorfield_gc_r %r6, <x>, <<n>|$world>, InteriorFieldDescr(Entries, 'key')\n"
    "getinteriorfield_gc_r %r6, %i6, InteriorFieldDescr(Entries, 'key') -> %r5\n"
    "ptr_eq %r5, <n> -> <i>",
    "setinteriorfield_gc_i %r6, <x>, <v>, InteriorFieldDescr(Entries, 'count')",
    "getinteriorfield_gc_i %r6, <x>, InteriorFieldDescr(Entries, 'count') -> <i>",
    "setinteriorfield_gc_f %r6, <x>, <g>, InteriorFieldDescr(Entries, 'weight')",
    "getinteriorfield_gc_f %r6, <x>, InteriorFieldDescr(Entries, 'weight') -> <f>",
    "strsetitem %r7, <x>, <v>",
    "<strgetitem %r7, <x>|strlen %r7|strhash %r7> -> <i>",
    "cast_float_to_int <f> -> <i>",
    "arraylen_gc %r2, ArrayDescr(i64) -> <i>",
    "guard_class <r> -> %i4\ngetfield_raw_i %i4, FieldDescr<Node_vtable.tag> -> %i4\nswitch %i4, "
    "<SwitchDictDescr 1:<l>>",
    "guard_class <r> -> %i4\ngetfield_raw_i %i4, FieldDescr<Node_vtable.method> -> "
    "%i4\nresidual_call_ir_i %i4, I[<v>, <v>], R[<r>], <CallDescr(iir) EF=5> -> <i>",
    "inline_call_ir_i <JitCode '<c>'>, I[<v>, <v>], R[<r>] -> <i>",
    "inline_call_ir_i <JitCode '<c>'>, I[<v>, <v>], R[<r>] -> <i>\n-live-\ncatch_exception <l>",
    "inline_call_ir_i <JitCode '<small|last|other_last>'>, I[<v>, <v>], R[<r>] -> <i>",
    "inline_call_ir_i <JitCode '<small|catcher>'>, I[<v>, <v>], R[<r>] -> <i>\n-live-\n"
    "catch_exception <l>",
    "goto_if_not_int_eq <i>, <v>, <l>\n<raise <r>|int_return <v>>",
});

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string program() {
    std::string text(kDeclarations);
    for (function_ = 0; function_ < kFunctions; ++function_) text += function();
    return text;
  }

 private:
  static constexpr unsigned kBlocks = 8;

  unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }

  std::string function() {
    std::string text = fmt::format(".jitcode f{}(%i0, %i1, %r0){}", function_, kPrologue);
    for (block_ = 0; block_ < kBlocks; ++block_) {
      text += fmt::format("L{}:\n", block_);
      const bool loops = below(3) == 0;
      if (loops) text += expand("goto_if_not_int_gt %i7, $0, <l>\nint_sub %i7, $1 -> %i7\n");
      for (unsigned count = 1 + below(5); count > 0; --count)
        text += expand(kStatements.at(below(kStatements.size()))) + '\n';
      if (loops) text += loop_end();
    }
    text += fmt::format("L{}:\n", kBlocks);
    return text + expand("int_xor %i0, %i1 -> %i0\nint_add %i0, <i> -> %i0\nint_return %i0\n");
  }

  // As a `while` ends, or as a `for` does.
  std::string loop_end() {
    if (below(2) == 0) return fmt::format("goto L{}\n", block_);
    return expand(
        fmt::format("goto_if_not_int_<ge|lt> <i>, <v>, S{0}\ngoto <l>\nS{0}:\nint_copy <i> -> "
                    "<i>\nint_add <i>, $1 -> <i>\ngoto L{0}\n",
                    block_));
  }

  // Fills in the innermost <...> first, and leaves those that are jitcode's own.
  std::string expand(std::string_view pattern) {
    std::string text;
    std::vector<std::size_t> opened;
    for (const char character : pattern) {
      if (character == '<') opened.push_back(text.size());
      const bool closes = character == '>' && !text.ends_with('-');
      text += character;
      if (!closes) continue;
      const std::size_t start = opened.back();
      opened.pop_back();
      text = text.substr(0, start) + fill(text.substr(start + 1, text.size() - start - 2));
    }
    return text;
  }

  std::string fill(const std::string& hole) {
    if (hole == "i") return fmt::format("%i{}", below(4));
    if (hole == "v")
      return expand(below(3) > 0 ? "<i>"
                                 : "$<0|1|-1|2|7|255|9223372036854775807|-9223372036854775808>");
    if (hole == "f") return fmt::format("%f{}", below(2));
    if (hole == "g") return expand("<<f>|<f>|$0.5|$-0.0>");
    if (hole == "r") return below(400) == 0 ? "%r2" : fmt::format("%r{}", below(2));
    if (hole == "n") return expand("<<r>|<r>|$null>");
    if (hole == "x") return below(30) == 0 ? expand("<v>") : expand("<%i6|%i6|$0|$7>");
    if (hole == "l") return fmt::format("L{}", std::min(block_ + 1 + below(2), kBlocks));
    if (hole == "c") return function_ + 1 < kFunctions ? fmt::format("f{}", function_ + 1) : "last";
    std::vector<std::string> choices = {""};
    for (const char character : hole)
      character == '|' ? void(choices.emplace_back()) : choices.back().push_back(character);
    return choices.size() > 1 ? choices[below(choices.size())] : "<" + hole + ">";
  }

  std::mt19937 random_;
  unsigned function_ = 0;
  unsigned block_ = 0;
};

}  // namespace

std::string random_program(unsigned seed) { return Generator(seed).program(); }

}  // namespace jitcode::testing
