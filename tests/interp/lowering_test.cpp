// Each pass, by the code that it prints.
#include <jitcode/interp/census.hpp>
#include <jitcode/interp/lowering/passes.hpp>
#include <jitcode/interp/threaded/format_lowering.hpp>

#include "support/catch.hpp"
#include "support/snippet.hpp"

namespace jitcode::testing {
namespace {

using namespace passes;

// The first jitcode, after these passes and no others.
std::string lowered(const std::string& text,
                    std::initializer_list<void (*)(Lowerer&, Routine&)> passes) {
  Machine machine(
      program_of(".class Node { value: i64, next: ref, slot tag: u8 = 1 }\n"
                 ".class Leaf : Node {}\n.jitcode f\n" +
                 text));
  Lowerer lowerer(machine.cpu(), {});
  Routine routine =
      translate(machine.cpu(), 0, machine.program().bytecode.jitcodes[0].signature.needs);
  for (const auto pass : passes) pass(lowerer, routine);
  return "\n" + format_routine(machine.program(), routine);
}

TEST_CASE("translation drops hints, and turns a catch into a handler") {
  CHECK(lowered(R"(
    int_guard_value %i0
    inline_call_ir_i <JitCode 'f'>, I[%i0], R[] -> %i0
    -live-
    catch_exception failed
    int_return %i0
  failed:
    -live-
    reraise
  )",
                {}) == R"(
0: ref_copy $null -> exception
1: inline_call_ir_i f, %i0 -> %i0 catch @4
2: int_return %i0
3: reraise exception
4: ref_copy raised -> exception
5: goto @3
)");
}

TEST_CASE("canonicalize") {
  CHECK(lowered(R"(
  top:
    int_sub %i0, $3 -> %i0
    int_mul $2, %i0 -> %i0
    int_push %i0
    goto_if_not %i0, top
    goto_if_not_int_le %i0, $9, top
    goto_if_not_int_le %i0, $9223372036854775807, top
    goto_if_not_int_gt %i0, %i1, top
    getlistitem_gc_i %r0, %i0, FieldDescr<Node.next>, ArrayDescr(i64) -> %i0
    int_isconstant %i0 -> %i1
    int_return %i0
  )",
                {canonicalize}) == R"(
0: int_add %i0, $-3 -> %i0
1: int_mul %i0, $2 -> %i0
2: int_copy %i0 -> temp.i
3: goto_if_not_int_ne %i0, $0, @0
4: goto_if_not_int_lt %i0, $10, @0
5: goto_if_not_int_le %i0, $9223372036854775807, @0
6: goto_if_not_int_lt %i1, %i0, @0
7: getfield_gc_r %r0, .next -> r1
8: getarrayitem_gc_i r1, %i0 -> %i0
9: int_copy $0 -> %i1
10: int_return %i0
)");
}

TEST_CASE("find_idioms") {
  CHECK(lowered(R"(
  top:
    residual_call_ir_i $<* fn div>, I[%i0, $8], R[], <CallDescr(ii) EF=0 OS_INT_PY_DIV> -> %i0
    residual_call_ir_i $<* fn mod>, I[%i0, $8], R[], <CallDescr(ii) EF=0 OS_INT_PY_MOD> -> %i0
    guard_class %r0 -> %i1
    getfield_raw_i %i1, FieldDescr<object_vtable.subclassrange_min> -> %i2
    int_between $Leaf.min, %i2, $Leaf.max -> %i3
    goto_if_not %i3, top
    int_return %i0
  )",
                {canonicalize, find_idioms, drop_dead_code}) == R"(
0: int_rshift %i0, $3 -> %i0
1: int_and %i0, $7 -> %i0
2: guard_class %r0 -> %i1
3: getfield_raw_i class of %r0, .subclassrange_min -> %i2
4: goto_if_exception_mismatch %r0, $Leaf, @0
5: int_return %i0
)");
}

TEST_CASE("inline_calls gives the callee's raise the caller's handler") {
  CHECK(lowered(R"(
    inline_call_ir_i <JitCode 'g'>, I[%i0], R[%r0] -> %i0
    catch_exception failed
    int_return %i0
  failed:
    int_return $-1
  .jitcode g
    goto_if_not_int_lt %i0, $0, fine
    raise %r0
  fine:
    int_return %i0
  )",
                {inline_calls}) == R"(
0: goto @3
1: int_return %i0
2: int_return $-1
3: int_copy %i0 -> i1
4: ref_copy %r0 -> r2
5: goto_if_not_int_lt i1, $0, @7
6: raise r2 catch @2
7: goto @8
8: int_copy i1 -> %i0
9: goto @1
)");
}

TEST_CASE("thread_jumps") {
  CHECK(lowered(R"(
    goto_if_not %i0, hop
    goto next
  next:
    int_return $1
  hop:
    goto last
  last:
    int_return $2
  )",
                {thread_jumps}) == R"(
0: goto_if_not %i0, @2
1: int_return $1
2: int_return $2
)");
}

TEST_CASE("split_variables keeps together only what meets") {
  CHECK(lowered(R"(
    int_neg %i0 -> %i0
    goto_if_not %i0, joined
    int_invert %i0 -> %i0
  joined:
    int_add %i0, %i0 -> %i0
    int_return %i0
  )",
                {split_variables}) == R"(
0: int_neg %i0 -> i1
1: goto_if_not i1, @3
2: int_invert i1 -> i1
3: int_add i1, i1 -> i2
4: int_return i2
)");
}

TEST_CASE("propagate folds constants, and joins a compare with its branch") {
  CHECK(lowered(R"(
    int_copy $6 -> %i1
    int_mul %i1, $7 -> %i2
    int_lt %i0, %i2 -> %i3
    goto_if_not_int_ne %i3, $0, other
    int_return %i2
  other:
    int_lshift %i1, $64 -> %i0
    int_return %i0
  )",
                {propagate, drop_dead_code}) == R"(
0: goto_if_not_int_lt %i0, $42, @2
1: int_return $42
2: int_lshift $6, $64 -> %i0
3: int_return %i0
)");
}

TEST_CASE("propagate reuses a load until a store may have changed it") {
  CHECK(lowered(R"(
    getfield_gc_i %r0, FieldDescr<Node.value> -> %i0
    setfield_gc_r %r1, %r0, FieldDescr<Node.next>
    getfield_gc_i %r0, FieldDescr<Node.value> -> %i1
    setfield_gc_i %r1, %i1, FieldDescr<Node.value>
    getfield_gc_i %r0, FieldDescr<Node.value> -> %i2
    int_return %i2
  )",
                {propagate}) == R"(
0: getfield_gc_i %r0, .value -> %i0
1: setfield_gc_r %r1, %r0, .next
2: int_copy %i0 -> %i1
3: setfield_gc_i %r1, %i0, .value
4: getfield_gc_i %r0, .value -> %i2
5: int_return %i2
)");
}

TEST_CASE("drop_dead_code keeps what can trap") {
  CHECK(lowered(R"(
    int_add %i0, $1 -> %i1
    int_mul %i1, %i1 -> %i1
    int_lshift %i0, $3 -> %i2
    int_lshift %i0, %i0 -> %i3
    getfield_gc_i %r0, FieldDescr<Node.value> -> %i4
    void_return
  )",
                {drop_dead_code}) == R"(
0: int_lshift %i0, %i0 -> %i3
1: getfield_gc_i %r0, .value -> %i4
2: void_return
)");
}

TEST_CASE("peel_loops lets propagate take a load out of the loop") {
  CHECK(lowered(R"(
  top:
    getfield_gc_i %r0, FieldDescr<Node.value> -> %i1
    int_add %i0, %i1 -> %i0
    goto_if_not_int_ge %i0, $100, top
    int_return %i0
  )",
                {peel_loops, propagate}) == R"(
0: goto @4
1: int_add %i0, %i1 -> %i0
2: goto_if_not_int_ge %i0, $100, @1
3: int_return %i0
4: getfield_gc_i %r0, .value -> %i1
5: int_add %i0, %i1 -> %i0
6: goto_if_not_int_ge %i0, $100, @1
7: goto @3
)");
}

// As RPython compiles `for i in range(i, 100): items[i] = i`.
constexpr const char* kForLoop = R"(
  test:
    goto_if_not_int_ge %i0, $100, body
    void_return
  body:
    int_add %i0, $1 -> %i1
    setarrayitem_gc_i %r0, %i0, %i0, ArrayDescr(i64)
    int_copy %i1 -> %i0
    goto test
)";

TEST_CASE("sink_increments lets coalesce make one variable of two") {
  CHECK(lowered(kForLoop, {sink_increments}) == R"(
0: goto_if_not_int_ge %i0, $100, @2
1: void_return
2: setarrayitem_gc_i %r0, %i0, %i0
3: int_add %i0, $1 -> %i1
4: int_copy %i1 -> %i0
5: goto @0
)");
  CHECK(lowered(kForLoop, {sink_increments, coalesce}) == R"(
0: goto_if_not_int_ge %i0, $100, @2
1: void_return
2: setarrayitem_gc_i %r0, %i0, %i0
3: int_add %i0, $1 -> %i0
4: goto @0
)");
}

TEST_CASE("lay_out puts a loop's body after its test, and copy_tails ends it with one") {
  CHECK(lowered(kForLoop, {lay_out}) == R"(
0: goto_if_not_int_lt %i0, $100, @5
1: int_add %i0, $1 -> %i1
2: setarrayitem_gc_i %r0, %i0, %i0
3: int_copy %i1 -> %i0
4: goto @0
5: void_return
)");
  CHECK(lowered(kForLoop, {lay_out, copy_tails}) == R"(
0: goto_if_not_int_lt %i0, $100, @5
1: int_add %i0, $1 -> %i1
2: setarrayitem_gc_i %r0, %i0, %i0
3: int_copy %i1 -> %i0
4: goto_if_not_int_ge %i0, $100, @1
5: void_return
)");
}

TEST_CASE("drop_implied_checks") {
  CHECK(lowered(R"(
    getfield_gc_i %r0, FieldDescr<Node.value> -> %i0
    getfield_gc_r %r0, FieldDescr<Node.next> -> %r0
    new_with_vtable SizeDescr(Leaf) -> %r1
    setfield_gc_i %r1, $0, FieldDescr<Node.value>
    setfield_gc_r %r1, %r0, FieldDescr<Node.next>
    guard_class %r1 -> %i1
    setfield_gc_r %r0, %r1, FieldDescr<Node.next>
    void_return
  )",
                {drop_implied_checks}) == R"(
0: getfield_gc_i %r0, .value -> %i0
1: getfield_gc_r %r0, .next -> %r0 (type known)
2: new_with_vtable Leaf -> %r1
3: setfield_gc_r %r1, %r0, .next (new)
4: int_copy $Leaf -> %i1
5: setfield_gc_r %r0, %r1, .next
6: void_return
)");
}

TEST_CASE("make_calls_direct") {
  // %i1 cannot be made in place, since the first call would overwrite it.
  CHECK(lowered(R"(
    int_neg %i0 -> %i1
    int_invert %i0 -> %i2
    inline_call_ir_i <JitCode 'f'>, I[%i2], R[%r0] -> %i0
    inline_call_ir_i <JitCode 'f'>, I[%i1], R[%r0] -> %i0
    int_return %i0
  )",
                {make_calls_direct}) == R"(
0: int_neg %i0 -> %i1
1: int_invert %i0 -> arg0
2: ref_copy %r0 -> arg1
3: inline_call_ir_i f, arg0, arg1 -> %i0
4: int_copy %i1 -> arg0
5: ref_copy %r0 -> arg1
6: inline_call_ir_i f, arg0, arg1 -> %i0
7: int_return %i0
)");
}

TEST_CASE("each optimisation that is off leaves no trace") {
  Machine machine(program_of(kForLoop));
  const auto shown = [&](Optimizations chosen) {
    return threaded::format_lowering(machine.cpu(), 0, chosen);
  };
  CHECK(shown({}).find("# main: peel-loops") != std::string::npos);
  CHECK(shown(Optimizations().without(Optimization::peel_loops)).find("peel") == std::string::npos);
  CHECK(shown(Optimizations::none()).find(" | ") == std::string::npos);
}

TEST_CASE("a census counts one dispatch for each op but hints, and fewer once they are lowered") {
  const auto program = program_of(R"(
  top:
    -live-
    int_copy %i0 -> %i1
    int_sub %i1, $1 -> %i0
    goto_if_not_int_is_zero %i0, top
    int_return %i0
  )");
  const auto dispatches = [&](Optimizations chosen) {
    Census census;
    Machine machine(program, {{.optimizations = chosen, .census = &census}});
    CHECK(call_main(machine, 100).value == Value::of(Int{0}));
    return census.dispatches;
  };
  CHECK(dispatches(Optimizations::none()) == (3 * 100) + 1);
  CHECK(dispatches(Optimizations().without(Optimization::superinstructions)) == (2 * 100) + 1);
}

}  // namespace
}  // namespace jitcode::testing
