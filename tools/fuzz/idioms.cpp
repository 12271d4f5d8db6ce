#include <jitcode/tools/fuzz/idioms.hpp>

namespace jitcode::fuzz {
namespace {

constexpr auto kFrequentOps = std::to_array<Op>({
    Op::int_copy,
    Op::int_copy,
    Op::ref_copy,
    Op::ref_copy,
    Op::int_add,
    Op::int_add,
    Op::int_sub,
    Op::int_mul,
    Op::int_and,
    Op::int_xor,
    Op::int_rshift,
    Op::int_add_jump_if_ovf,
    Op::float_add,
    Op::float_mul,
    Op::goto_if_not_int_lt,
    Op::goto_if_not_int_eq,
    Op::goto_if_not_ptr_nonzero,
    Op::raise,
    Op::new_with_vtable,
    Op::new_with_vtable,
    Op::new_with_vtable,
    Op::new_,
    Op::new_array,
    Op::getfield_gc_i,
    Op::getfield_gc_r,
    Op::setfield_gc_i,
    Op::setfield_gc_r,
    Op::setfield_gc_r,
    Op::getarrayitem_gc_i,
    Op::setarrayitem_gc_i,
    Op::setarrayitem_gc_r,
    Op::arraylen_gc,
});

constexpr auto kIdioms = std::to_array<std::string_view>({
    // Division and roots, which are calls.
    "residual_call_ir_i {$<* fn floordiv>, I[{i}, {{$divisor}|{$divisor}|{divisor}}], R[], "
    "<CallDescr(ii) EF=0 OS_INT_PY_DIV>|$<* fn mod>, I[{i}, {{$divisor}|{$divisor}|{divisor}}], "
    "R[], <CallDescr(ii) EF=0 OS_INT_PY_MOD>} -> {=i}",
    "residual_call_ir_i $<* fn floordiv>, I[{1:%i}, {2:$divisor}], R[], "
    "<CallDescr(ii) EF=0 OS_INT_PY_DIV> -> {+i}\n"
    "residual_call_ir_i $<* fn mod>, I[{1}, {2}], R[], <CallDescr(ii) EF=0 OS_INT_PY_MOD> -> {=i}",
    "residual_call_ir_i {$<* fn udiv>, I[{i}, {divisor}], R[], <CallDescr(ii) EF=0 OS_INT_UDIV>|"
    "$<* fn umod>, I[{i}, {divisor}], R[], <CallDescr(ii) EF=0 OS_INT_UMOD>} -> {=i}",
    "{float_abs {f} -> {1:+f}|float_mul {2:f}, {2} -> {1:+f}}\n"
    "residual_call_irf_f $<* fn root>, I[], R[], F[{1}], <CallDescr(f) EF=0 OS_MATH_SQRT> -> {=f}",

    // A condition that is computed, and then tested.
    "{int_{lt|le|eq|ne|gt|ge} {i}, {i}|uint_{lt|ge} {i}, {i}|int_is_{zero|true} {i}|"
    "float_{lt|le|eq|ne} {f}, {f}|ptr_{eq|ne} {maybe}, {maybe}|int_between {i}, {i}, {i}|"
    "int_isconstant {i}} -> {1:=i}\n{|-live-\n}goto_if_not{|_int_is_zero} {1}, {out}",
    "goto_if_not_int_{lt|le|eq|ne|gt|ge} {1:%i}, {2:i}, {out}\n{|{op}}"
    "goto_if_not_int_{lt|le|eq|ne|gt|ge} {{1}, {2}|{2}, {1}|{1}, {$i}}, {out}",

    // Copies: a chain, a swap, and one whose source then changes.
    "int_copy {1:%i} -> {2:+i}\nint_{add|sub} {{1}|{2}}, {$1|{i}} -> {=i}\nint_copy {2} -> {=i}",
    "int_copy {i} -> {1:=i}\nint_copy {i} -> {2:=i}\nint_push {1}\nint_copy {2} -> {1}\n"
    "int_pop -> {2}",
    "ref_copy {Node} -> {1:=Node}\nref_copy {1} -> {2:+Node}\n"
    "getfield_gc_r {1}, FieldDescr<Node.next> -> {1}\n"
    "getfield_gc_i {2}, FieldDescr<Node.value> -> {=i}",
    "int_{add|sub|mul|and|xor} {i}, {i} -> {1:=i}\nint_{add|sub|mul|or} {{1}, {i}|{i}, {1}} -> "
    "{=i}",
    "float_{add|sub|mul} {f}, {f} -> {1:=f}\n"
    "float_{add|sub|mul|truediv} {{1}, {f}|{f}, {1}} -> {=f}",

    // Checks that make a later one needless, and some that only seem to.
    "goto_if_not_ptr_nonzero {1:%maybe}, {out}\n{1>Node}"
    "getfield_gc_i {1}, FieldDescr<Node.value> -> {=i}",
    "goto_if_not_ptr_iszero {1:%maybe}, {@1}\n{goto {out}\n|goto {out}\n|{block}}{@1}:\n"
    "getfield_gc_r {1}, FieldDescr<Node.next> -> {=Node}",
    "guard_class {1:%Node} -> {2:+vtable}\n"
    "getfield_raw_i {2}, FieldDescr<object_vtable.subclassrange_min> -> {3:+i}\n"
    "int_between $Leaf.min, {3}, {$Leaf.max|$Leaf.max|$Leaf.max|$Node.max} -> {3}\n"
    "goto_if_not {3}, {out}\n{1>Leaf}getfield_gc_i {1}, FieldDescr<Leaf.extra> -> {=i}",
    "guard_class {1:%Node} -> {2:+vtable}\ngoto_if_not_int_{eq|eq|eq|eq|ne} {2}, $Twig, {out}\n"
    "{1>Twig}setfield_gc_i {1}, {i}, FieldDescr<Twig.extra>",
    "getfield_gc_i {1:%Leaf}, FieldDescr<{Node.value|Leaf.extra}> -> {=i}\n{|{op}|{block}}"
    "getfield_gc_i {1}, FieldDescr<{Node.small|Leaf.value|Leaf.extra|Leaf.extra|Twig.extra}> "
    "-> {=i}",
    "getfield_gc_i {1:%Node}, FieldDescr<Node.value> -> {=i}\n"
    "goto_if_not_ptr_eq {1}, {{Leaf}|{Leaf}|{Node}}, {out}\n"
    "getfield_gc_i {1}, FieldDescr<Leaf.extra> -> {=i}",
    "getfield_gc_i {1:%Leaf}, FieldDescr<{Node|Leaf}.value> -> {+i}\n"
    "setfield_gc_i {{1}|{Leaf}}, {i}, FieldDescr<{Node|Leaf}.value>\n"
    "getfield_gc_i {1}, FieldDescr<{Node|Leaf}.value> -> {=i}",
    "arraylen_gc {1:Words}, ArrayDescr(Words) -> {2:+i}\n"
    "{int_sub {shift}, ${0|1|3}|int_sub {2}, ${0|1|2}|int_and {i}, ${3|7}|int_copy {i}} -> {3:+i}\n"
    "{{goto_if_not_int_ge {3}, $0, {out}\n|goto_if_not_int_gt {3}, ${-1|-2}, {out}\n|}"
    "goto_if_not_int_{lt|lt|le} {3}, {2}, {out}|uint_{lt|lt|le} {3}, {2} -> {2}\n"
    "goto_if_not {2}, {out}}\n{|{op}}getarrayitem_gc_i {1}, {3}, ArrayDescr(Words) -> {=i}",
    "getarrayitem_gc_i {1:Ints}, {2:index}, ArrayDescr(Ints) -> {+i}\n"
    "int_add {2}, ${1|-1|0} -> {3:+i}\nsetarrayitem_gc_i {{1}|{Ints}}, {3}, {i}, ArrayDescr(Ints)",
    "check_neg_index {1:Words}, ${-1|-4|2}, ArrayDescr(Words) -> {2:+i}\n"
    "getarrayitem_gc_i {1}, {2}, ArrayDescr(Words) -> {=i}",
    "guard_class {Node} -> {1:+vtable}\ngetfield_raw_i {1}, FieldDescr<Node_vtable.tag> -> {2:+i}\n"
    "switch {2}, <SwitchDictDescr 1:{out}{|, 2:{out}}{|, 3:{out}}>",

    // New objects that are filled in, and become reachable only from older ones.
    "new_with_vtable SizeDescr({Node|Leaf}) -> {1:+Node}\n"
    "{|setfield_gc_i {1}, {i}, FieldDescr<Node.{value|small}>\n}"
    "{|setfield_gc_r {1}, {maybe}, FieldDescr<Node.other>\n}"
    "setfield_gc_r {1}, {Node}, FieldDescr<Node.next>\n"
    "{ref_copy {1} -> {=Node}|setfield_gc_r {Node}, {1}, FieldDescr<Node.{next|other}>|"
    "setarrayitem_gc_r {Refs}, {index}, {1}, ArrayDescr(Refs)|"
    "setinteriorfield_gc_r {Entries}, {index}, {1}, InteriorFieldDescr(Entries, 'key')}",
    "new SizeDescr(Cell) -> {1:+Cell}\n{garbage}new SizeDescr(Cell) -> {2:+Cell}\n"
    "setfield_gc_r {1}, {2}, FieldDescr<Cell.held>\n{garbage}"
    "getfield_gc_r {1}, FieldDescr<Cell.held> -> {3:+Cell}\n"
    "getfield_gc_i {3}, FieldDescr<Cell.first> -> {=i}",
    "new SizeDescr(Cell) -> {1:+Cell}\n{{garbage}|{call}|{op}}newstr $4 -> {2:+str}\n"
    "setfield_gc_r {1}, {2}, FieldDescr<Cell.held>\n{garbage}"
    "getfield_gc_r {1}, FieldDescr<Cell.held> -> {2}\nstrlen {2} -> {=i}",
    "{garbage}",
    "new_array_clear ${4100|4160}, ArrayDescr(Refs) -> {1:+Refs}\n{|{garbage}}"
    "new_with_vtable SizeDescr(Node) -> {2:+Node}\nsetfield_gc_r {2}, {2}, FieldDescr<Node.next>\n"
    "setarrayitem_gc_r {1}, ${0|61|62|63|126|2000|4099}, {2}, ArrayDescr(Refs)\n{garbage}"
    "{|ref_copy {1} -> {=Refs}}",
    "residual_call_ir_v $<* fn copy_items>, I[${0|1}, ${0|1}, ${1|1|3}], "
    "R[{{Refs}, {Refs}|{Refs}, {Refs}|{Words}, {Words}}], <CallDescr(rriii) EF=2 OS_ARRAYCOPY>",
    "residual_call_ir_v $<* fn move_items>, I[${0|1}, ${0|1}, {index}], R[{{Refs}|{Ints}}], "
    "<CallDescr(riii) EF=2 OS_ARRAYMOVE>",
    "residual_call_r_r $<* fn concat>, R[{$str}, {str}], <CallDescr(rr) EF=3 OS_STR_CONCAT> "
    "-> {=str}",
    "residual_call_r_i $<* fn llop.gc_identityhash>, R[{Node}], <CallDescr(r) EF=2> -> {=i}",
    "residual_call_r_v $<* fn llop.gc_collect>, R[], <CallDescr() EF=2>",
    "residual_call_ir_i $<* fn raw_malloc>, I[$32], R[], "
    "<CallDescr(i) EF=5 OS_RAW_MALLOC_VARSIZE_CHAR> -> {1:!raw}\n{block}"
    "residual_call_ir_v $<* fn raw_free>, I[{1}], R[], <CallDescr(i) EF=2 OS_RAW_FREE>",
    "inline_call_r_r <JitCode 'sprout'>, R[] -> {=Leaf}\n{catch}",
    "{call}",
    "{test@1}{return}{@1}:",
});

constexpr auto kStructures = std::to_array<std::string_view>({
    "{test@1}{block}{@1}:",
    "{test@1}{block}{@1}:",
    "{test@1}{block}goto {@2}\n{|---\n}{@1}:\n{block}{@2}:",
    "{test@1}{block}{return}{@1}:",
    "{test@1}{test@2}{@1}:\n{block}{@2}:",
    "{begin}int_{add|sub|mul}_jump_if_ovf {@1}, {i}, {i} -> {=i}\n{block}{end}goto {@2}\n{@1}:\n"
    "{block}{@2}:",
    "switch {index}, <SwitchDictDescr 0:{@1}, {1|2}:{@2}{|, 3:{@1}}>\n{block}goto {@3}\n{@1}:\n"
    "{block}{|goto {@3}\n}{@2}:\n{block}{@3}:",

    "{try@1}goto {@2}\n{@1}:\n{handler}{@2}:",
    "{try@1}goto {@2}\n{@1}:\ngoto_if_exception_mismatch {$vtable}, {@3}\n{handler}goto {@2}\n"
    "{@3}:\n{|{handler}}reraise\n{catch}{@2}:",

    // `while`, `for` over a range, and a loop that tests at its end.
    "int_copy $0 -> {1:!index}\n{@1}:\ngoto_if_not_int_lt {1}, {trips}, {@2}\n{loop}"
    "int_add {1}, $1 -> {1}\ngoto {@1}\n{@2}:",
    "int_copy $0 -> {1:!i}\n{@1}:\ngoto_if_not_int_ge {1}, {trips}, {@3}\ngoto {@2}\n{@3}:\n"
    "{begin}int_copy {1} -> {+index}\nint_add {1}, $1 -> {1}\n{loop}{end}goto {@1}\n{@2}:",
    "int_copy {trips} -> {1:!i}\n{@1}:\n{loop}int_sub {1}, $1 -> {1}\n"
    "goto_if_not_int_{le|lt} {1}, $0, {@1}",
    "int_copy ${1|3} -> {1:!index}\n{@1}:\n{|-live-\n}goto_if_not {1}, {@2}\n{loop}"
    "int_sub {1}, $1 -> {1}\ngoto {@1}\n{@2}:",
    // The codewriter's way, with the next index in a register of its own; and an index that is
    // changed on a second way round.
    "int_copy {trips} -> {1:!i}\nint_copy {i} -> {2:!i}\n{@1}:\nint_sub {1}, $1 -> {1}\n"
    "goto_if_not_int_ge {1}, $0, {@2}\n{begin}int_add {2}, ${1|1|-3} -> {3:!i}\n{loop}"
    "{|int_xor {2}, {i} -> {2}\n{test@1}}int_copy {3} -> {2}\n{end}goto {@1}\n{@2}:\n"
    "int_copy {2} -> {=i}",
    // One with two ways in, and one that goes round by an exception.
    "int_copy {trips} -> {1:!i}\n{test@2}{@1}:\n{loop}{@2}:\nint_sub {1}, $1 -> {1}\n"
    "{loop}goto_if_not_int_le {1}, $0, {@1}",
    "int_copy {trips} -> {1:!i}\n{@1}:\n{loop}int_sub {1}, $1 -> {1}\n"
    "goto_if_not_int_gt {1}, $0, {@2}\nraise {Node}\ncatch_exception {@1}\n{@2}:",
    // Over an array, at times one item too far or from one too early.
    "arraylen_gc {1:Ints}, ArrayDescr(Ints) -> {2:!i}\nint_copy ${0|0|0|0|0|0|1|-1} -> {3:!i}\n"
    "{@1}:\ngoto_if_not_int_{lt|lt|lt|lt|lt|lt|le} {3}, {2}, {@2}\n{begin}"
    "{getarrayitem_gc_i {1}, {3}, ArrayDescr(Ints) -> {=i}|"
    "setarrayitem_gc_i {1}, {3}, {i}, ArrayDescr(Ints)}\n{|{loop}}{end}"
    "int_add {3}, ${1|1|2} -> {3}\ngoto {@1}\n{@2}:",
    "int_copy ${20|40} -> {1:!i}\n{@1}:\n{long_loop}int_sub {1}, $1 -> {1}\n"
    "goto_if_not_int_is_zero {1}, {@1}",
});

}  // namespace

std::span<const Op> frequent_ops() { return kFrequentOps; }
std::span<const std::string_view> idioms() { return kIdioms; }
std::span<const std::string_view> structures() { return kStructures; }

}  // namespace jitcode::fuzz
