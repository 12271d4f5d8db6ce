// What must hold on every engine.
#include <pthread.h>

#include <functional>

#include <fmt/format.h>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/tools/fuzz/reach.hpp>
#include <jitcode/tools/test_check.hpp>

#include "support/catch.hpp"
#include "support/snippet.hpp"

namespace jitcode::testing {
namespace {

// Too small for anything that recurses with the jitcode, or loses a tail call.
class SmallStackThread {
 public:
  explicit SmallStackThread(std::function<void()> work) : work_(std::move(work)) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, std::size_t{192} * 1024);
    const auto run = [](void* function) -> void* {
      (*static_cast<std::function<void()>*>(function))();
      return nullptr;
    };
    REQUIRE(pthread_create(&thread_, &attributes, run, &work_) == 0);
    pthread_attr_destroy(&attributes);
  }
  SmallStackThread(const SmallStackThread&) = delete;
  SmallStackThread& operator=(const SmallStackThread&) = delete;
  ~SmallStackThread() { pthread_join(thread_, nullptr); }

 private:
  std::function<void()> work_;
  pthread_t thread_{};
};

Outcome run_on_small_stack(const std::shared_ptr<const Program>& program,
                           const MachineOptions& options, Int argument) {
  Outcome outcome;
  SmallStackThread([&] {  // NOLINT(bugprone-unused-raii): it is joined at once
    Machine machine(program, options);
    outcome = call_main(machine, argument);
  });
  return outcome;
}

MachineOptions on_each_engine() { return {.engine = GENERATE(from_range(kEngines))}; }

// Each frame holds an object, and sums it after the frames below have returned.
constexpr const char* kRecursion = R"(
.jitcode main
    new <SizeDescr object at 0x10> -> %r0
    setfield_gc_i %r0, %i0, FieldDescr<Box.value>
    int_copy $0 -> %i1
    goto_if_not_int_gt %i0, $1, bottom
    int_sub %i0, $1 -> %i0
    inline_call_ir_i <JitCode 'main'>, I[%i0], R[] -> %i1
bottom:
    getfield_gc_i %r0, FieldDescr<Box.value> -> %i0
    int_add %i0, %i1 -> %i0
    int_return %i0
)";

constexpr const char* kLongList = R"(
    ref_copy $<* None> -> %r0
grow:
    new <SizeDescr object at 0x10> -> %r1
    setfield_gc_r %r1, %r0, FieldDescr<Link.next>
    setfield_gc_i %r1, %i0, FieldDescr<Link.value>
    ref_copy %r1 -> %r0
    int_sub %i0, $1 -> %i0
    goto_if_not_int_is_zero %i0, grow
add:
    getfield_gc_i %r0, FieldDescr<Link.value> -> %i1
    int_add %i0, %i1 -> %i0
    getfield_gc_r %r0, FieldDescr<Link.next> -> %r0
    goto_if_not_ptr_iszero %r0, add
    int_return %i0
)";

constexpr Int sum_up_to(Int last) { return last * (last + 1) / 2; }

TEST_CASE("a recursion as deep as the limit uses no C++ stack") {
  const MachineOptions options = on_each_engine();
  const auto program = program_of(kRecursion);
  CHECK(run_on_small_stack(program, options, limits::kDefaultDepth).value ==
        Value::of(sum_up_to(limits::kDefaultDepth)));
  const Outcome too_deep = run_on_small_stack(program, options, limits::kDefaultDepth + 1);
  CHECK(too_deep.fault.trap == Trap::depth);
  CHECK(too_deep.backtrace.size() == limits::kDefaultDepth);
}

TEST_CASE("the limit on depth counts inlined frames too") {
  const auto program = program_of(kRecursion);
  for (std::uint32_t limit = 1; limit < 20; ++limit) {
    CAPTURE(limit);
    Machine machine(program, {{.max_depth = limit}});
    CHECK(call_main(machine, limit).value == Value::of(sum_up_to(limit)));
    CHECK(call_main(machine, limit + 1).backtrace.size() == limit);
  }
}

TEST_CASE("a million live objects in a list use no C++ stack") {
  MachineOptions options = on_each_engine();
  const auto program = program_of(kLongList);
  CHECK(run_on_small_stack(program, options, 1'000'000).value == Value::of(sum_up_to(1'000'000)));
  options.heap.max_bytes = 8 << 20;
  CHECK(run_on_small_stack(program, options, 1'000'000).fault.trap == Trap::heap);
}

TEST_CASE("every kind of endless loop runs out of fuel") {
  MachineOptions options = on_each_engine();
  options.fuel = 100'000;
  const std::string loop = GENERATE("again:\ngoto again", "again:\ngoto there\nthere:\ngoto again",
                                    "again:\ngoto_if_not $0, again\nvoid_return",
                                    "again:\nswitch %i0, <SwitchDictDescr 1:again>\nvoid_return",
                                    "new_with_vtable <SizeDescr object at 0x10> -> "
                                    "%r0\nagain:\nraise %r0\ncatch_exception again\nunreachable",
                                    "inline_call_r_v <JitCode 'main'>, R[]\nvoid_return",
                                    "newstr $100000000 -> %r0\nvoid_return");
  CAPTURE(loop);
  const Outcome outcome = run_on_small_stack(program_of(loop), options, 1);
  CHECK(outcome.status == Outcome::Status::stopped);
  CHECK(outcome.fault.trap == Trap::fuel);
}

TEST_CASE("a call from C++ must supply what the jitcode reads") {
  Machine machine(program_of(kLongList), on_each_engine());
  CHECK(machine.call(0, {}).fault.trap == Trap::call);
  CHECK(call_main(machine, 3).value == Value::of(Int{6}));
}

TEST_CASE("a run goes on across rations of fuel, and stops at an interrupt") {
  MachineOptions options = on_each_engine();
  std::atomic<bool> interrupt = false;
  options.interrupt = &interrupt;
  options.ration = GENERATE(1, 7);
  Machine machine(program_of(kRecursion), options);
  CHECK(call_main(machine, 100).value == Value::of(sum_up_to(100)));
  interrupt = true;
  CHECK(call_main(machine, 100).fault.trap == Trap::interrupt);
}

TEST_CASE("each op in the table is run by a test in interp/ops") {
  fuzz::Reach reach;
  fuzz::OpCounter counter(reach);
  const auto options = MachineOptions{.fuel = limits::kDefaultTestFuel}.observed_by(counter);
  for (const auto& file : std::filesystem::directory_iterator(test_path("interp/ops"))) {
    Machine machine(program_of(bytecode_of(load_file(file.path()))), options);
    const std::vector<TestDecl>& tests = machine.program().bytecode.declarations.tests;
    for (std::uint32_t test = 0; test < tests.size(); ++test) {
      if (!tests[test].expects_diagnostic()) check_test(machine, test);
    }
  }
  for (std::size_t number = 0; number < kOpCount; ++number) {
    CAPTURE(info(static_cast<Op>(number)).name);
    CHECK(reach.ops[number]);
  }
}

// Calls `callee` with its own arguments, for ever.
std::string endless_caller(const Jitcode& callee) {
  PerKind<std::vector<std::string>> registers;
  for (const Kind kind : kValueKinds) {
    for (std::uint16_t index = 0; index < callee.signature.needs[kind]; ++index)
      registers[kind].push_back(format_register({kind, index}));
  }
  const Kind result = callee.signature.result.value_or(Kind::void_);
  return fmt::format(
      ".jitcode endless_{0}\nagain:\ninline_call_irf_{1} <JitCode '{0}'>, I[{2}], R[{3}], "
      "F[{4}]{5}\n"
      "catch_exception again\ngoto again\n",
      callee.name, letter_of(result), fmt::join(registers[Kind::int_], ", "),
      fmt::join(registers[Kind::ref], ", "), fmt::join(registers[Kind::float_], ", "),
      result == Kind::void_ ? "" : " -> " + format_register({result, 99}));
}

TEST_CASE("each op can be run over and over on a small stack", "[.tail-calls]") {
  MachineOptions options = on_each_engine();
  options.fuel = 30'000;
  std::size_t endless = 0;
  for (const auto& file : std::filesystem::directory_iterator(test_path("interp/ops"))) {
    std::string text = *read_file(file.path());
    for (const Jitcode& jitcode : bytecode_of(text).jitcodes) {
      if (jitcode.origin == Jitcode::Origin::named) text += endless_caller(jitcode);
    }
    Bytecode bytecode = bytecode_of(text);
    for (TestDecl& test : bytecode.declarations.tests) {
      if (!test.expects_diagnostic() && !test.call.offset) test.call.name.insert(0, "endless_");
    }
    Machine machine(program_of(std::move(bytecode)), options);
    SmallStackThread([&] {  // NOLINT(bugprone-unused-raii): it is joined at once
      for (std::uint32_t test = 0; test < machine.program().tests.size(); ++test) {
        if (machine.program().tests[test].jitcode == kNone) continue;
        machine.reset();
        endless += machine.call_test(test).fault.trap == Trap::fuel ? 1U : 0U;
      }
    });
  }
  CHECK(endless > kOpCount);
}

}  // namespace
}  // namespace jitcode::testing
