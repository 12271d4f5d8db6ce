#include <algorithm>

#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode {
namespace {

// Keeps the pass linear; a value is nearly always copied within a few ops of being made.
constexpr std::uint32_t kLookBack = 16;

// What stands in for a copy that has gone, until the nodes are renumbered.
constexpr Op kRemoved = Op::live;

bool reads(const Node& node, Variable variable) {
  return std::ranges::any_of(node.inputs, [&](const Input& input) { return input.is(variable); });
}

bool may_leave(const Node& node) {
  return node.target != kNone || node.handler != kNone || !node.cases.empty() ||
         !info(node.op).falls_through;
}

// `nodes[at]` is a copy of a variable that is dead after it. Has the op that made that variable
// write to the copy's result, if nothing in between can tell the difference.
bool retarget_maker(Routine& routine, std::uint32_t at, const std::vector<bool>& is_target) {
  const Variable source = routine.nodes[at].inputs[0].variable();
  const Variable result = routine.nodes[at].result;
  const bool is_outgoing = routine.variables[result].outgoing != kNone;
  for (std::uint32_t index = at; index > 0 && at - index < kLookBack && !is_target[index];
       --index) {
    Node& earlier = routine.nodes[index - 1];
    if (earlier.op == kRemoved) continue;
    if (earlier.result == source) {
      earlier.result = result;
      return true;
    }
    if (earlier.result == result || reads(earlier, result) || reads(earlier, source) ||
        may_leave(earlier) || (is_outgoing && earlier.pushes_frame())) {
      break;
    }
  }
  return false;
}

}  // namespace

void coalesce_copies(const Program& /*program*/, Routine& routine) {
  const Liveness liveness(routine.flow_graph());
  const std::vector<bool> is_target = routine.find_targets();
  for (std::uint32_t index = 0; index < routine.nodes.size(); ++index) {
    Node& copy = routine.nodes[index];
    if (!copy.is_copy() || copy.inputs[0].form == Input::Form::unknown) continue;
    const Input& source = copy.inputs[0];
    if (source.is(copy.result) || !liveness.is_live(index + 1, copy.result) ||
        (source.is_variable() && !liveness.is_live(index + 1, source.variable()) &&
         retarget_maker(routine, index, is_target))) {
      copy.op = kRemoved;
    }
  }
  routine.rewrite([](Node& node, std::vector<Node>& out) {
    if (node.op != kRemoved) out.push_back(std::move(node));
  });
}

}  // namespace jitcode
