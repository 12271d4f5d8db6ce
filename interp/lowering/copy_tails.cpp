#include <algorithm>

#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {
namespace {

constexpr std::uint32_t kLongestTail = 5;

// How many nodes from `start` on end in a branch, a goto or a return; 0 if they are too many.
std::uint32_t tail_length(const Routine& routine, std::uint32_t start) {
  for (std::uint32_t length = 1; length <= kLongestTail; ++length) {
    const Node& node = routine.nodes[start + length - 1];
    if (node.is_branch() || !node.falls_through()) return length;
    if (node.has_targets() || node.pushes_frame()) break;
  }
  return 0;
}

// Drops a goto to the next node, and one that a branch only hops over.
void drop_needless_gotos(Routine& routine) {
  const std::vector<bool> is_target = routine.find_targets();
  for (Node& node : routine.nodes) {
    const std::uint32_t next = routine.index_of(node) + 1;
    if (node.op == Op::goto_ && node.target == next) {
      node = {};
    } else if (node.is_branch() && node.target == next + 1 && routine.nodes[next].op == Op::goto_ &&
               !is_target[next]) {
      node.invert(std::exchange(routine.nodes[next], {}).target);
    }
  }
  routine.compact();
}

}  // namespace

void copy_tails(Lowerer& /*lowerer*/, Routine& routine) {
  // The second round takes the gotos that the first has copied.
  for (int round = 0; round < 2 && std::ranges::count(routine.nodes, Op::goto_, &Node::op) > 0;
       ++round) {
    routine.rewrite([&](const Node& node, std::vector<Node>& out) {
      const std::uint32_t length = node.op == Op::goto_ ? tail_length(routine, node.target) : 0;
      if (length == 0) {
        out.push_back(node);
        return;
      }
      const auto tail = std::span(routine.nodes).subspan(node.target, length);
      out.insert(out.end(), tail.begin(), tail.end());
      if (!tail.back().is_branch()) return;
      // The original falls through the likely way, so the copy jumps there.
      out.back().invert(node.target + length);
      out.push_back(tail.back().as_goto(tail.back().target));
    });
    routine.drop_unreached();
    drop_needless_gotos(routine);
  }
}

}  // namespace jitcode::passes
