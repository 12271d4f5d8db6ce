#include <algorithm>

#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {
namespace {

// Also ends the search in a loop of gotos.
constexpr std::size_t kLongestChain = 8;

void skip_gotos(Routine& routine) {
  for (Node& node : routine.nodes) {
    node.for_each_target([&](std::uint32_t& target) {
      for (std::size_t hops = 0; hops < kLongestChain && routine.nodes[target].op == Op::goto_;
           ++hops)
        target = routine.nodes[target].target;
    });
  }
}

// Where a goto carries a flag to a test of it, as from an inlined predicate, the test comes to the
// goto. There it can be decided, or joined with the compare that set the flag.
bool carries_flag(const Routine& routine, const Node& jump) {
  const std::uint32_t index = routine.index_of(jump);
  if (jump.op != Op::goto_ || index == 0) return false;
  const Node& before = routine.nodes[index - 1];
  const Node& test = routine.nodes[jump.target];
  return before.is_copy() && test.is_branch() && test.reads(before.result) &&
         test.inputs.back().is_constant() && jump.target != index + 1;
}

}  // namespace

void thread_jumps(Lowerer& /*lowerer*/, Routine& routine) {
  skip_gotos(routine);
  const auto is_carrier = [&](const Node& node) { return carries_flag(routine, node); };
  if (std::ranges::any_of(routine.nodes, is_carrier)) {
    routine.rewrite([&](const Node& node, std::vector<Node>& out) {
      if (is_carrier(node)) out.push_back(routine.nodes[node.target]);
      out.push_back(is_carrier(node) ? node.as_goto(node.target + 1) : node);
    });
  }
  routine.drop_unreached();
  for (Node& node : routine.nodes) {
    if (node.op == Op::goto_ && node.target == routine.index_of(node) + 1) node = {};
  }
  routine.compact();
}

}  // namespace jitcode::passes
