#include <algorithm>

#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {
namespace {

// Keeps the pass linear; an argument is nearly always made within a few ops of its call.
constexpr std::uint32_t kLookBack = 16;

void classify(const Program& program, Node& call) {
  if (!call.pushes_frame() || call.has_unknown_input()) return;
  call.callee = known_callee(program, call);
  if (call.callee != kNone) {
    call.meaning = Meaning::known_call;
  } else if (function_operand(call.op) == 0 && call.inputs[0].is_variable()) {
    call.meaning = Meaning::computed_call;
  }
}

void copy_arguments(const Program& program, Routine& routine) {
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
    classify(program, node);
    if (node.meaning == Meaning::known_call || node.meaning == Meaning::computed_call) {
      std::uint32_t position = 0;
      for (Input& argument : node.argument_inputs()) {
        const Variable variable = outgoing_variable(argument.kind, position++);
        out.push_back(node.as_copy(argument, variable));
        argument = Input::of_variable(argument.kind, variable);
      }
    }
    out.push_back(std::move(node));
  });
}

// `nodes[at]` copies a variable that is dead after it to an argument. Has the op that made that
// variable write the argument, if nothing in between can tell the difference.
bool retarget_maker(Routine& routine, std::uint32_t at, const std::vector<bool>& is_target) {
  const Variable source = routine.nodes[at].inputs[0].variable();
  for (std::uint32_t index = at; index > 0 && at - index < kLookBack && !is_target[index];
       --index) {
    Node& earlier = routine.nodes[index - 1];
    if (earlier.result == source) {
      earlier.result = routine.nodes[at].result;
      return true;
    }
    if (earlier.reads(source) || earlier.has_targets() || earlier.pushes_frame()) break;
  }
  return false;
}

}  // namespace

void make_calls_direct(Lowerer& lowerer, Routine& routine) {
  if (std::ranges::none_of(routine.nodes, &Node::pushes_frame)) return;
  copy_arguments(lowerer.program, routine);
  const Liveness liveness(routine.flow_graph());
  const std::vector<bool> is_target = routine.find_targets();
  for (Node& copy : routine.nodes) {
    if (!copy.is_copy() || routine.variables[copy.result].outgoing == kNone ||
        !copy.inputs[0].is_variable())
      continue;
    const std::uint32_t index = routine.index_of(copy);
    if (!liveness.is_live(index + 1, copy.inputs[0].variable()) &&
        retarget_maker(routine, index, is_target))
      copy = {};
  }
  routine.compact();
}

}  // namespace jitcode::passes
