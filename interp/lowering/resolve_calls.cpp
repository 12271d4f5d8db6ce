#include <algorithm>
#include <bit>

#include <jitcode/interp/lowering/passes.hpp>
#include <jitcode/runtime/natives/native.hpp>

namespace jitcode {
namespace {

Callee intrinsic_for(const Function& function, const Node& call) {
  constexpr auto kIntrinsics =
      std::to_array<std::pair<std::string_view, Callee>>({{"OS_INT_PY_DIV", Callee::floored_div},
                                                          {"OS_INT_PY_MOD", Callee::floored_mod},
                                                          {"OS_MATH_SQRT", Callee::square_root}});
  const Native* const native = function.native;
  if (native == nullptr || native->arity != call.arguments() ||
      native->result != info(call.op).result)
    return Callee::other;
  for (const auto& [oopspec, callee] : kIntrinsics) {
    if (native_for_oopspec(oopspec)->run == native->run) return callee;
  }
  return Callee::other;
}

// Rounding down makes `// 8` a shift and `% 8` a mask, for negative ints too.
void reduce_strength(Node& call) {
  if (call.callee != Callee::floored_div && call.callee != Callee::floored_mod) return;
  const Input divisor = call.inputs[2];
  if (!divisor.is_constant() || from_word<Int>(divisor.bits) <= 0 ||
      !std::has_single_bit(divisor.bits))
    return;
  const bool divides = call.callee == Callee::floored_div;
  const Int operand = divides ? std::countr_zero(divisor.bits) : from_word<Int>(divisor.bits - 1);
  call = {.op = divides ? Op::int_rshift : Op::int_and,
          .position = call.position,
          .inputs = {call.inputs[1], Input::of_int(operand)},
          .result = call.result};
}

void classify(const Program& program, Node& call) {
  const OpInfo& op = info(call.op);
  const bool is_inline = op.has(Role::jitcode);
  const bool is_residual = function_operand(call.op) == 0;
  if ((!is_inline && !is_residual) ||
      std::ranges::count(call.inputs, Input::Form::unknown, &Input::form) > 0)
    return;
  if (is_residual && call.inputs[0].is_variable()) {
    call.callee = Callee::computed;
    return;
  }
  const Function* const function =
      program.function_at(is_inline ? std::get<JitCodeDescr>(*call.descrs).function
                                    : from_word<Int>(call.inputs[0].bits));
  if (function == nullptr || function->stub != kNone || !function->candidates.empty()) return;
  if (function->jitcode == kNone) {
    if (is_residual) call.callee = intrinsic_for(*function, call);
    reduce_strength(call);
  } else if (program.bytecode.jitcodes[function->jitcode].signature.fits(call.arguments(),
                                                                         op.result)) {
    call.callee = Callee::jitcode;
    call.callee_jitcode = function->jitcode;
  }
}

}  // namespace

void resolve_calls(const Program& program, Routine& routine) {
  // By kind and position. Those of one position share a slot, but only refs are roots.
  PerKind<std::vector<Variable>> outgoing;
  const auto outgoing_variable = [&](Kind kind, std::uint32_t position) {
    std::vector<Variable>& variables = outgoing[kind];
    variables.resize(std::max<std::size_t>(variables.size(), position + 1), kNone);
    if (variables[position] == kNone)
      variables[position] = routine.add_variable({.kind = kind, .outgoing = position});
    return variables[position];
  };

  routine.rewrite([&](Node& node, std::vector<Node>& out) {
    if (info(node.op).calls) classify(program, node);
    if (node.callee == Callee::jitcode || node.callee == Callee::computed) {
      std::uint32_t position = 0;
      for (Input& argument :
           std::span(node.inputs.data(), node.inputs.size()).last(node.arguments().total())) {
        const Variable variable = outgoing_variable(argument.kind, position++);
        out.push_back(make_copy(argument, variable, node.position));
        argument = Input::of_variable(argument.kind, variable);
      }
    }
    out.push_back(std::move(node));
  });
}

}  // namespace jitcode
