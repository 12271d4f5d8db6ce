// Carries knowledge forward through a Routine, until what holds at each block is settled.
//
// An analysis has a State, and these:
//   bool meet(State& state, const State& other)       keeps what both know; true if state changed
//   void follow(const Node& node, Edge edge, State& state)
//   const Node& improve(const Node& node, const State& state)
// The last gives the node itself, or one that does the same in that state.
#pragma once

#include <optional>
#include <vector>

#include <jitcode/interp/lowering/control_flow.hpp>

namespace jitcode {

enum class Edge : std::uint8_t { next, jump, handler };

// By block, the state on entry; nothing if it is not reached.
template <class Analysis, class State = typename Analysis::State>
std::vector<std::optional<State>> solve(const Routine& routine, const ControlFlow& flow,
                                        Analysis& analysis) {
  std::vector<std::optional<State>> states(flow.blocks.size());
  std::vector<bool> is_stale(flow.blocks.size());
  const auto reach = [&](std::uint32_t node, const State& state) {
    const std::uint32_t block = flow.block_of[node];
    if (!states[block] || analysis.meet(*states[block], state)) is_stale[block] = true;
    if (!states[block]) states[block] = state;
  };
  const auto visit = [&](const Block& block, State state) {
    for (std::uint32_t index = block.first; index <= block.last; ++index) {
      const Node& node = analysis.improve(routine.nodes[index], state);
      node.for_each_target([&](const std::uint32_t& target) {
        State there = state;
        analysis.follow(node, &target == &node.handler ? Edge::handler : Edge::jump, there);
        reach(target, there);
      });
      if (!node.falls_through()) return;
      analysis.follow(node, Edge::next, state);
    }
    reach(block.last + 1, state);
  };

  const std::vector<std::uint32_t> order = flow.reverse_postorder();
  for (reach(0, State()); std::ranges::find(is_stale, true) != is_stale.end();) {
    for (const std::uint32_t block : order) {
      if (!is_stale[block]) continue;
      is_stale[block] = false;
      visit(flow.blocks[block], *states[block]);
    }
  }
  return states;
}

// Puts in each node's place what the analysis makes of it, and drops those that are not reached.
template <class Analysis>
void improve_nodes(Routine& routine, Analysis analysis) {
  const ControlFlow flow(routine);
  auto states = solve(routine, flow, analysis);
  for (Node& node : routine.nodes) {
    auto& state = states[flow.block_of[routine.index_of(node)]];
    if (!state) {
      node = {};
      continue;
    }
    if (const Node& better = analysis.improve(node, *state); &better != &node) node = better;
    analysis.follow(node, Edge::next, *state);
  }
  routine.compact();
}

}  // namespace jitcode
