#include <algorithm>

#include <jitcode/interp/lowering/control_flow.hpp>
#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {

void lay_out(Lowerer& /*lowerer*/, Routine& routine) {
  ControlFlow flow(routine);
  if (flow.blocks.size() == 1) return;
  const std::vector<double> frequencies = estimate_frequencies(routine, flow);
  std::vector<std::uint32_t> order = flow.reverse_postorder();
  std::ranges::stable_partition(
      order, [&](std::uint32_t block) { return !is_cold(flow.blocks[block], frequencies[block]); });

  std::vector<Node> nodes;
  std::vector<std::uint32_t> moved_to(routine.size());
  for (auto number = order.begin(); number != order.end(); ++number) {
    const Block& block = flow.blocks[*number];
    const auto comes_next = [&](std::uint32_t node) {
      return number + 1 != order.end() && flow.blocks[number[1]].first == node;
    };
    moved_to[block.first] = static_cast<std::uint32_t>(nodes.size());
    std::move(&routine.nodes[block.first], &routine.nodes[block.last] + 1,
              std::back_inserter(nodes));

    Node& last = nodes.back();
    std::uint32_t onward = block.last + 1;
    if (last.op == Op::goto_ && comes_next(last.target)) {
      nodes.pop_back();
    } else if (last.falls_through() && !comes_next(onward)) {
      // If both ways need a jump, the likelier gets the branch.
      if (last.is_branch() && (comes_next(last.target) || block.successors[0] == *number + 1))
        last.invert(std::exchange(onward, last.target));
      if (!comes_next(onward)) nodes.push_back(last.as_goto(onward));
    }
  }
  routine.nodes = std::move(nodes);
  for (Node& node : routine.nodes)
    node.for_each_target([&](std::uint32_t& target) { target = moved_to[target]; });
}

}  // namespace jitcode::passes
