#include <jitcode/runtime/calls.hpp>

#include <fmt/core.h>

#include <jitcode/ir/spelling.hpp>
#include <jitcode/ir/verifier.hpp>
#include <jitcode/runtime/access.hpp>
#include <jitcode/runtime/inspect.hpp>
#include <jitcode/runtime/natives/native.hpp>
#include <jitcode/runtime/pattern.hpp>

namespace jitcode {
namespace {

const StubCase* first_match(Cpu& cpu, const std::vector<StubCase>& cases) {
  for (const StubCase& stub_case : cases) {
    if (Matcher(cpu).matches(stub_case.declaration->call, cpu.arguments)) return &stub_case;
  }
  return nullptr;
}

const Stub* stub_in_force(const Cpu& cpu, const Function& function) {
  if (function.stub == kNone) return nullptr;
  const Stub& stub = cpu.program.stubs[function.stub];
  return stub.is_in_every_test || stub.given.contains(cpu.test) ? &stub : nullptr;
}

Flow run_case(Cpu& cpu, const Function& function, const StubCase& stub_case, Kind wanted) {
  const StubCase::Outcome& outcome = next_outcome(cpu, stub_case);
  if (stub_case.outcomes.size() > 1) ++cpu.stub_uses[&stub_case];
  const Word value = cpu.evaluate(outcome.value);
  if (outcome.raises) {
    class_of(cpu, from_word<Ref>(value));
    return {Flow::To::handler, value};
  }
  if (wanted != outcome.value.kind) {
    cpu.stop(Trap::call,
             fmt::format("the stub `{}` returns {}, but the call expects {}", function.name,
                         with_article(outcome.value.kind), with_article(wanted)));
  }
  return {Flow::To::next, value};
}

Flow run_native(Cpu& cpu, const Function& function, Kind wanted) {
  const Native& native = *function.native;
  if (native.arity != cpu.arguments.arity() || native.result.value_or(wanted) != wanted) {
    cpu.stop(Trap::call,
             fmt::format("`{}` takes {} ints, {} refs and {} floats, and returns {}", function.name,
                         native.arity[Kind::int_], native.arity[Kind::ref],
                         native.arity[Kind::float_], with_article(native.result.value_or(wanted))));
    return {};
  }
  return call_native(cpu, function, wanted);
}

void stop_at_undefined(Cpu& cpu, const Function& function, Kind wanted) {
  if (!function.candidates.empty()) {
    std::string names;
    for (const std::uint32_t jitcode : function.candidates) {
      names +=
          (names.empty() ? "" : ", ") + spell_name(cpu.program.bytecode.jitcodes[jitcode].name);
    }
    cpu.stop(
        Trap::unbound, fmt::format("`{}` could be any of: {}", function.name, names),
        fmt::format("choose with `.bind <JitCode '{}'> = NAME`, or for a portal `.portal N = NAME`",
                    function.name));
    return;
  }
  constexpr std::array<std::string_view, 4> kOutcomes = {" returns 0", " returns null",
                                                         " returns 0.0", ""};
  const bool is_stub = stub_in_force(cpu, function) != nullptr;
  Spelling spelling(function.name);
  cpu.program.jitcode_index.for_each_name([&](const std::string& name) {
    if (!is_stub && name != function.name) spelling.consider(name);
  });
  const std::string question = spelling.has_suggestion() ? spelling.suggestion() + " If not, " : "";
  cpu.stop(Trap::unbound,
           is_stub ? fmt::format("no stub matches {}", format_call(cpu, function))
                   : fmt::format("the result depends on `{}`, which is not defined", function.name),
           fmt::format("{}{} `.stub {}{}`", question,
                       is_stub ? "add a case, such as" : "write it as a `.jitcode`, or add",
                       spell_name(function.name), kOutcomes.at(static_cast<std::size_t>(wanted))));
}

Flow dispatch(Cpu& cpu, const Function& function, Kind wanted) {
  if (const Stub* const stub = stub_in_force(cpu, function)) {
    if (cpu.on_stub_call) cpu.on_stub_call(function);
    if (const StubCase* const stub_case = find_case(cpu, *stub)) {
      return run_case(cpu, function, *stub_case, wanted);
    }
  }
  if (function.native != nullptr && function.candidates.empty())
    return run_native(cpu, function, wanted);
  if (function.jitcode == kNone) {
    stop_at_undefined(cpu, function, wanted);
  } else if (const Jitcode& callee = cpu.program.bytecode.jitcodes[function.jitcode];
             !callee.signature.fits(cpu.arguments.arity(), wanted)) {
    cpu.stop(Trap::call, explain_misfit(callee, cpu.arguments.arity(), wanted));
  }
  return {Flow::To::callee, function.jitcode};
}

}  // namespace

const StubCase* find_case(Cpu& cpu, const Stub& stub) {
  const auto given = stub.given.find(cpu.test);
  const StubCase* const for_this_test =
      given == stub.given.end() ? nullptr : first_match(cpu, given->second);
  return for_this_test != nullptr ? for_this_test : first_match(cpu, stub.cases);
}

const StubCase::Outcome& next_outcome(const Cpu& cpu, const StubCase& stub_case) {
  const auto uses = cpu.stub_uses.find(&stub_case);
  return stub_case.outcomes[std::min(uses == cpu.stub_uses.end() ? 0 : uses->second,
                                     stub_case.outcomes.size() - 1)];
}

Flow call_function(Cpu& cpu, Int address, Kind wanted) {
  if (cpu.has_stopped()) return {Flow::To::end};
  const Function* const function = cpu.program.function_at(address);
  Flow flow;
  if (function != nullptr) {
    flow = dispatch(cpu, *function, wanted);
  } else if (address == 0) {
    cpu.stop(Trap::null, "the function is NULL");
  } else {
    cpu.stop(Trap::call, fmt::format("{} is not the address of a function", address));
  }
  return cpu.has_stopped() ? Flow{Flow::To::end} : flow;
}

bool collect_after(Cpu& cpu, Flow& flow, Kind result, ForwardRoots forward_frames) {
  return cpu.heap.collect([&](Forward forward) {
    if (flow.to == Flow::To::handler || (flow.to == Flow::To::next && result == Kind::ref))
      forward_word(forward, flow.value);
    if (flow.to == Flow::To::callee) {
      for (Word& argument : cpu.arguments.refs()) forward_word(forward, argument);
    }
    forward_frames(forward);
  });
}

Int portal_of(Cpu& cpu, Int jitdriver) {
  const auto portal = cpu.program.portals.find(jitdriver);
  if (portal != cpu.program.portals.end()) return portal->second;
  cpu.stop(Trap::unbound,
           fmt::format("no jitcode has the jit_merge_point of jitdriver {}", jitdriver),
           fmt::format("name its portal with `.portal {} = NAME`", jitdriver));
  return 0;
}

}  // namespace jitcode
