#include <algorithm>

#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode {
namespace {

// Also ends the search in a loop of gotos.
constexpr std::size_t kLongestChain = 8;

std::uint32_t index_of(const Routine& routine, const Node& node) {
  return static_cast<std::uint32_t>(&node - routine.nodes.data());
}

bool is_goto(const Routine& routine, std::uint32_t index) {
  return index < routine.nodes.size() && routine.nodes[index].op == Op::goto_;
}

void skip_gotos(Routine& routine) {
  for (Node& node : routine.nodes) {
    node.for_each_target([&](std::uint32_t& target) {
      for (std::size_t hops = 0; hops < kLongestChain && is_goto(routine, target); ++hops)
        target = routine.nodes[target].target;
    });
  }
}

// A goto becomes the return that it leads to. One that leads back to a loop's test becomes the
// opposite test, which saves a jump each time round.
void copy_destinations(Routine& routine) {
  routine.rewrite([&](const Node& node, std::vector<Node>& out) {
    if (node.op == Op::goto_ && node.target < routine.nodes.size()) {
      const Node& destination = routine.nodes[node.target];
      if (info(destination.op).returns) {
        out.push_back(destination);
        return;
      }
      if (const std::optional<Op> opposite = opposite_branch(destination.op);
          opposite && node.target < index_of(routine, node)) {
        Node& test = out.emplace_back(destination);
        test.op = *opposite;
        test.target = node.target + 1;
        out.emplace_back(node).target = destination.target;
        return;
      }
    }
    out.push_back(node);
  });
}

void drop_unreached(Routine& routine) {
  std::vector<bool> is_reached(routine.nodes.size());
  std::vector<std::uint32_t> pending = {0};
  while (!pending.empty()) {
    const std::uint32_t index = pending.back();
    pending.pop_back();
    if (is_reached[index]) continue;
    is_reached[index] = true;
    Node& node = routine.nodes[index];
    if (info(node.op).falls_through) pending.push_back(index + 1);
    node.for_each_target([&](std::uint32_t target) { pending.push_back(target); });
  }
  routine.rewrite([&](Node& node, std::vector<Node>& out) {
    if (is_reached[index_of(routine, node)]) out.push_back(std::move(node));
  });
}

// Drops a goto to the next node, and one that a branch only hops over.
void drop_needless_gotos(Routine& routine) {
  const std::vector<bool> is_target = routine.find_targets();
  bool was_absorbed = false;
  routine.rewrite([&](Node& node, std::vector<Node>& out) {
    const std::uint32_t next = index_of(routine, node) + 1;
    if (std::exchange(was_absorbed, false) || (node.op == Op::goto_ && node.target == next)) return;
    const std::optional<Op> opposite = opposite_branch(node.op);
    if (opposite && node.target == next + 1 && is_goto(routine, next) && !is_target[next]) {
      node.op = *opposite;
      node.target = routine.nodes[next].target;
      was_absorbed = true;
    }
    out.push_back(std::move(node));
  });
}

}  // namespace

std::optional<Op> opposite_branch(Op op) {
  constexpr auto kOpposites = std::to_array<std::pair<Op, Op>>({
      {Op::goto_if_not_int_lt, Op::goto_if_not_int_ge},
      {Op::goto_if_not_int_le, Op::goto_if_not_int_gt},
      {Op::goto_if_not_int_eq, Op::goto_if_not_int_ne},
      {Op::goto_if_not_ptr_eq, Op::goto_if_not_ptr_ne},
      {Op::goto_if_not_ptr_iszero, Op::goto_if_not_ptr_nonzero},
  });
  for (const auto& [one, other] : kOpposites) {
    if (op == one) return other;
    if (op == other) return one;
  }
  return std::nullopt;
}

void thread_jumps(const Program& /*program*/, Routine& routine) {
  skip_gotos(routine);
  drop_unreached(routine);
  drop_needless_gotos(routine);
  copy_destinations(routine);
  skip_gotos(routine);
  drop_unreached(routine);
  drop_needless_gotos(routine);
}

}  // namespace jitcode
