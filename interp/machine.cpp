#include <jitcode/interp/machine.hpp>

#include <algorithm>
#include <new>

#include <jitcode/ir/verifier.hpp>

namespace jitcode {

Machine::Machine(std::shared_ptr<const Program> program, const MachineOptions& options)
    : program_(std::move(program)),
      full_tank_{options.fuel, options.ration, options.interrupt},
      cpu_(*program_, options.heap),
      engine_(
          (options.observer != nullptr ? kReferenceEngine : options.engine).make(cpu_, options)) {}

void Machine::begin(std::uint32_t test, std::span<const Value> arguments) {
  cpu_.fault.reset();
  cpu_.tank = full_tank_;
  cpu_.fuel = std::min(cpu_.tank.fuel, cpu_.tank.ration);
  cpu_.tank.fuel -= cpu_.fuel;
  cpu_.test = test;
  cpu_.arguments.clear();
  for (const Value& argument : arguments) {
    if (argument.kind == Kind::void_ ||
        cpu_.arguments.arity()[argument.kind] == Arguments::kMaxPerKind) {
      cpu_.stop(Trap::call, "there is no register for this argument");
      break;
    }
    cpu_.arguments.push(argument.kind, argument.bits);
  }
}

Outcome Machine::call(std::uint32_t jitcode, std::span<const Value> arguments) {
  begin(kNone, arguments);
  return run(jitcode, std::nullopt);
}

Outcome Machine::call(const LinkedTest& like, std::span<const Value> arguments,
                      std::uint32_t test) {
  begin(test, arguments);
  return run(like);
}

Outcome Machine::call_test(std::uint32_t test) {
  begin(test);
  const LinkedTest& linked = program_->tests[test];
  for (const Datum& argument : linked.arguments)
    cpu_.arguments.push(argument.kind, cpu_.evaluate(argument));
  return run(linked);
}

Outcome Machine::run(const LinkedTest& call) {
  if (!call.is_uncaught || cpu_.has_stopped()) return run(call.jitcode, call.start);
  const Position start = {call.jitcode, call.start.value_or(0)};
  return {Outcome::Status::raised, {Kind::ref, cpu_.arguments.refs().back()}, {}, {start}, start};
}

Outcome Machine::run(std::uint32_t jitcode, std::optional<std::uint32_t> offset) {
  const Position start = {jitcode, offset.value_or(0)};
  const Jitcode& entry = program_->bytecode.jitcodes[jitcode];
  if (!offset && !cpu_.arguments.arity().covers(entry.signature.needs)) {
    cpu_.stop(Trap::call, explain_misfit(entry, cpu_.arguments.arity(), Kind::void_));
  }
  try {
    // An engine is ready to collect only right after an op that allocates.
    Flow entering = {Flow::To::callee, jitcode};
    if (cpu_.heap.collection_is_due() &&
        !collect_after(cpu_, entering, Kind::void_, [](Forward /*forward*/) {})) {
      cpu_.stop_at_limit(Trap::heap);
    }
    if (const std::optional<Fault>& fault = cpu_.fault)
      return {Outcome::Status::stopped, {}, *fault, {start}};
    const Flow flow = engine_->run(jitcode, offset);
    if (const std::optional<Fault>& fault = cpu_.fault)
      return {Outcome::Status::stopped, {}, *fault, engine_->backtrace()};
    if (flow.to == Flow::To::handler)
      return {Outcome::Status::raised,
              {Kind::ref, flow.value},
              {},
              engine_->backtrace(),
              engine_->origin()};
    const Kind kind = entry.signature.result.value_or(Kind::void_);
    return {.value = {kind, kind == Kind::void_ ? 0 : flow.value}};
  } catch (const std::bad_alloc&) {
    // A collection may have been cut short, so nothing on the heap can be trusted.
    cpu_.reset();
    const Fault fault = {Trap::heap, "out of memory: the host has no more",
                         "lower --max-heap or --max-depth"};
    return {Outcome::Status::stopped, {}, fault, {start}};
  }
}

}  // namespace jitcode
