#include <algorithm>

#include <jitcode/interp/lowering/control_flow.hpp>
#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {
namespace {

// In nodes.
constexpr std::size_t kLargestLoop = 150;
constexpr std::size_t kGrowthByPeeling = 500;

// The copy goes at the end. Node 0 is in no loop.
void peel(Routine& routine, const ControlFlow& flow, Loop loop) {
  const std::uint32_t header = flow.blocks[loop.blocks[0]].first;
  const std::uint32_t start = routine.size();
  std::vector<std::uint32_t> copy_of(start, kNone);
  std::ranges::sort(loop.blocks);
  for (const std::uint32_t number : loop.blocks) {
    const Block& block = flow.blocks[number];
    for (std::uint32_t index = block.first; index <= block.last; ++index) {
      copy_of[index] = routine.size();
      routine.nodes.push_back(routine.nodes[index]);
    }
    if (routine.nodes[block.last].falls_through())
      routine.nodes.push_back(routine.nodes[block.last].as_goto(block.last + 1));
  }
  for (Node& node : routine.nodes) {
    const std::uint32_t index = routine.index_of(node);
    const bool is_copy = index >= start;
    if (!is_copy && copy_of[index] != kNone) continue;
    // The ways into the loop lead to the copy, and the copy's ways back lead to the loop.
    node.for_each_target([&](std::uint32_t& target) {
      if ((target == header) != is_copy && copy_of[target] != kNone) target = copy_of[target];
    });
  }
}

// So that every way into a loop is a jump, which can be redirected.
void jump_into_loops(Routine& routine) {
  ControlFlow flow(routine);
  flow.find_loops();
  const auto is_header = [&](std::uint32_t index) {
    const Block& block = flow.blocks[flow.block_of[index]];
    return block.is_header && block.first == index;
  };
  routine.rewrite([&](Node& node, std::vector<Node>& out) {
    const std::uint32_t next = routine.index_of(node) + 1;
    const bool falls_in = node.falls_through() && is_header(next);
    out.push_back(std::move(node));
    if (falls_in) out.push_back(out.back().as_goto(next));
  });
  if (!is_header(0)) return;
  routine.nodes.insert(routine.nodes.begin(), routine.nodes[0].as_goto(0));
  for (Node& node : routine.nodes) node.for_each_target([](std::uint32_t& target) { ++target; });
}

}  // namespace

void peel_loops(Lowerer& /*lowerer*/, Routine& routine) {
  jump_into_loops(routine);
  ControlFlow flow(routine);
  const std::size_t limit = routine.size() + kGrowthByPeeling;
  std::vector<Loop> loops = flow.find_loops();
  std::ranges::stable_sort(loops, std::greater(), [&](const Loop& loop) {
    return flow.blocks[loop.blocks[0]].loop_depth;
  });
  for (const Loop& loop : loops) {
    std::size_t size = 0;
    for (const std::uint32_t block : loop.blocks)
      size += flow.blocks[block].last + 1 - flow.blocks[block].first;
    if (loop.is_innermost && size <= kLargestLoop && routine.size() + size <= limit)
      peel(routine, flow, loop);
  }
}

}  // namespace jitcode::passes
