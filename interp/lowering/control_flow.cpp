#include <jitcode/interp/lowering/control_flow.hpp>

#include <algorithm>

namespace jitcode {

ControlFlow::ControlFlow(const Routine& routine) : block_of(routine.size()) {
  std::vector<bool> starts_block(routine.size() + 1);
  starts_block[0] = true;
  for (const Node& node : routine.nodes) {
    if (node.has_targets() || !node.falls_through())
      starts_block[routine.index_of(node) + 1] = true;
    node.for_each_target([&](std::uint32_t target) { starts_block[target] = true; });
  }
  blocks.reserve(static_cast<std::size_t>(std::ranges::count(starts_block, true)));
  for (std::uint32_t index = 0; index < routine.size(); ++index) {
    if (starts_block[index]) blocks.emplace_back().first = index;
    blocks.back().last = index;
    block_of[index] = static_cast<std::uint32_t>(blocks.size() - 1);
  }
  for (std::uint32_t from = 0; from < blocks.size(); ++from) {
    const auto link = [&](std::uint32_t target) {
      auto& predecessors = blocks[block_of[target]].predecessors;
      if (!predecessors.empty() && predecessors.back() == from) return;
      predecessors.push_back(from);
      blocks[from].successors.push_back(block_of[target]);
    };
    const Node& last = routine.nodes[blocks[from].last];
    if (last.falls_through()) link(blocks[from].last + 1);
    last.for_each_target(link);
  }
}

std::vector<std::uint32_t> ControlFlow::reverse_postorder() const {
  std::vector<std::uint32_t> order;
  order.reserve(blocks.size());
  std::vector<bool> is_seen(blocks.size());
  // Each block, and how many of its successors are still to be visited.
  std::vector<std::pair<std::uint32_t, std::size_t>> path;
  const auto visit = [&](std::uint32_t block) {
    if (is_seen[block]) return;
    is_seen[block] = true;
    path.emplace_back(block, blocks[block].successors.size());
  };
  for (visit(0); !path.empty();) {
    if (auto& [block, left] = path.back(); left > 0) {
      visit(blocks[block].successors[--left]);
    } else {
      order.push_back(block);
      path.pop_back();
    }
  }
  std::ranges::reverse(order);
  return order;
}

// A loop with two ways in is found only in part. That can cost speed, but no pass relies on more.
std::vector<Loop> ControlFlow::find_loops() {
  const std::vector<std::uint32_t> order = reverse_postorder();
  std::vector<std::uint32_t> rank(blocks.size());  // 0 if it is not reached
  for (std::uint32_t at = 0; at < order.size(); ++at) rank[order[at]] = at + 1;

  std::vector<Loop> loops;
  std::vector<std::uint32_t> last_found_in(blocks.size(), kNone);
  for (auto header = order.rbegin(); header != order.rend(); ++header) {
    const auto comes_later = [&](std::uint32_t block) { return rank[block] >= rank[*header]; };
    if (std::ranges::none_of(blocks[*header].predecessors, comes_later)) continue;
    Loop& loop = loops.emplace_back(Loop{{*header}});
    last_found_in[*header] = *header;
    for (std::size_t next = 0; next < loop.blocks.size(); ++next) {
      Block& block = blocks[loop.blocks[next]];
      ++block.loop_depth;
      if (block.is_header) loop.is_innermost = false;
      for (const std::uint32_t earlier : block.predecessors) {
        if (comes_later(earlier) && std::exchange(last_found_in[earlier], *header) != *header)
          loop.blocks.push_back(earlier);
      }
    }
    blocks[*header].is_header = true;
  }
  return loops;
}

}  // namespace jitcode
