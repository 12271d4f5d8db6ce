// Each pass, by the code that it prints.
#include <jitcode/interp/lowering/passes.hpp>
#include <jitcode/interp/threaded/emit.hpp>

#include "support/catch.hpp"
#include "support/snippet.hpp"

namespace jitcode::testing {
namespace {

using PassFunction = decltype(Pass::run);

struct Lowered {
  Machine machine;
  Routine routine;

  Lowered(const std::string& text, std::initializer_list<PassFunction> passes)
      : machine(program_of(text)),
        routine(
            translate(machine.cpu(), 0, machine.program().bytecode.jitcodes[0].signature.needs)) {
    routine.rewrite([&](Node& node, std::vector<Node>& out) {
      if (node.result != routine.exception) out.push_back(node);
    });
    for (const PassFunction pass : passes) pass(machine.program(), routine);
  }

  [[nodiscard]] std::string text() const {
    return "\n" + format_routine(machine.program(), routine);
  }
};

TEST_CASE("translation drops hints, and turns a catch into a handler") {
  CHECK(Lowered(R"(
    int_guard_value %i0
    inline_call_ir_i <JitCode 'f'>, I[%i0], R[] -> %i0
    -live-
    catch_exception failed
    int_return %i0
  failed:
    -live-
    reraise
  )",
                {})
            .text() == R"(
0: inline_call_ir_i f, %i0 -> %i0 catch @2
1: int_return %i0
2: reraise exception
)");
}

TEST_CASE("canonicalize") {
  CHECK(Lowered(R"(
  top:
    int_sub %i0, $3 -> %i0
    int_mul $2, %i0 -> %i0
    int_push %i0
    goto_if_not %i0, top
    goto_if_not_int_le %i0, $9, top
    goto_if_not_int_le %i0, $9223372036854775807, top
    goto_if_not_int_gt %i0, %i1, top
    getlistitem_gc_i %r0, %i0, FieldDescr<list.items>, <ArrayDescr object at 0x10> -> %i0
    int_return %i0
  )",
                {canonicalize})
            .text() == R"(
0: int_add %i0, $-3 -> %i0
1: int_mul %i0, $2 -> %i0
2: int_copy %i0 -> temp.i
3: goto_if_not_int_ne %i0, $0, @0
4: goto_if_not_int_lt %i0, $10, @0
5: goto_if_not_int_le %i0, $9223372036854775807, @0
6: goto_if_not_int_lt %i1, %i0, @0
7: getfield_gc_r %r0 -> tmp0
8: getarrayitem_gc_i tmp0, %i0 -> %i0
9: int_return %i0
)");
}

TEST_CASE("resolve_calls, and coalesce_copies after it") {
  const std::string text = R"(
  .jitcode f
    residual_call_ir_i $<* fn div>, I[%i0, $8], R[], <CallDescr(ii) EF=0 OS_INT_PY_DIV> -> %i1
    residual_call_ir_i $<* fn mod>, I[%i0, $8], R[], <CallDescr(ii) EF=0 OS_INT_PY_MOD> -> %i2
    int_copy %i0 -> %i3
    inline_call_ir_i <JitCode 'f'>, I[%i2], R[%r0] -> %i0
    inline_call_ir_i <JitCode 'f'>, I[%i1], R[%r0] -> %i0
    int_return %i0
  )";
  CHECK(Lowered(text, {resolve_calls}).text() == R"(
0: int_rshift %i0, $3 -> %i1
1: int_and %i0, $7 -> %i2
2: int_copy %i0 -> %i3
3: int_copy %i2 -> arg0
4: ref_copy %r0 -> arg1
5: inline_call_ir_i f, arg0, arg1 -> %i0
6: int_copy %i1 -> arg0
7: ref_copy %r0 -> arg1
8: inline_call_ir_i f, arg0, arg1 -> %i0
9: int_return %i0
)");
  // %i1 cannot be made in place, since the first call would overwrite it.
  CHECK(Lowered(text, {resolve_calls, coalesce_copies}).text() == R"(
0: int_rshift %i0, $3 -> %i1
1: int_and %i0, $7 -> arg0
2: ref_copy %r0 -> arg1
3: inline_call_ir_i f, arg0, arg1 -> %i0
4: int_copy %i1 -> arg0
5: ref_copy %r0 -> arg1
6: inline_call_ir_i f, arg0, arg1 -> %i0
7: int_return %i0
)");
}

constexpr const char* kLoop = R"(
  test:
    goto_if_not_int_ge %i0, $100, body
    goto done
  body:
    setarrayitem_gc_i %r0, %i0, %i0, ArrayDescr(i64)
    int_add %i0, $1 -> %i0
    goto hop
  done:
    int_return %i0
  hop:
    goto test
)";

TEST_CASE("thread_jumps ends a loop with its test") {
  CHECK(Lowered(kLoop, {thread_jumps}).text() == R"(
0: goto_if_not_int_lt %i0, $100, @4
1: setarrayitem_gc_i %r0, %i0, %i0
2: int_add %i0, $1 -> %i0
3: goto_if_not_int_ge %i0, $100, @1
4: int_return %i0
)");
}

TEST_CASE("what only the JIT would run is dropped") {
  CHECK(Lowered(R"(
    int_isconstant %i0 -> %i1
    goto_if_not %i1, interpreted
    int_return $1
  interpreted:
    int_return $2
  )",
                {canonicalize, coalesce_copies, thread_jumps})
            .text() == "\n0: int_return $2\n");
}

TEST_CASE("a simple loop takes one dispatch each time round") {
  const threaded::Step unlinked{};
  CHECK(threaded::emit(Lowered(kLoop, {thread_jumps}).routine, unlinked).fused[1] == 3);
}

}  // namespace
}  // namespace jitcode::testing
