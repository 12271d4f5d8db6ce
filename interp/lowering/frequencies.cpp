// Guesses which way branches go, from what is usual in RPython programs.
#include <algorithm>
#include <cmath>

#include <jitcode/interp/lowering/control_flow.hpp>

namespace jitcode {
namespace {

constexpr double kTurnsOfALoop = 8;
constexpr double kRare = 1e-6;
constexpr double kUnlikely = 0.6;

// By block, whether every way from it ends in an exception or a trap.
std::vector<bool> find_doomed(const Routine& routine, const ControlFlow& flow,
                              const std::vector<std::uint32_t>& order) {
  std::vector<bool> is_doomed(flow.blocks.size());
  for (auto at = order.rbegin(); at != order.rend(); ++at) {
    const Block& block = flow.blocks[*at];
    const OpInfo& last = info(routine.nodes[block.last].op);
    const auto leads_to_doom = [&](std::uint32_t next) { return is_doomed[next]; };
    is_doomed[*at] = (last.can_raise && !last.calls) ||
                     (!last.returns && std::ranges::all_of(block.successors, leads_to_doom));
  }
  return is_doomed;
}

// Of going that way, relative to 1 for a way of which nothing is known.
double weigh_condition(const Node& node, bool jumps) {
  if (!node.is_branch()) return jumps && node.target != kNone && node.op != Op::goto_ ? kRare : 1;
  const bool holds = jumps == node.is_negated;
  // Above all, this is the test for an index that counts from the end.
  const bool tests_sign = node.inputs.back() == Input::of_int(0);
  switch (node.op) {
    case Op::goto_if_not_int_lt: return holds && tests_sign ? kRare : 1;
    case Op::goto_if_not_int_eq:
    case Op::goto_if_not_ptr_iszero: return holds ? kUnlikely : 1;
    case Op::goto_if_not_int_ne:
    case Op::goto_if_not_ptr_nonzero: return holds ? 1 : kUnlikely;
    default: return 1;
  }
}

}  // namespace

std::vector<double> estimate_frequencies(const Routine& routine, ControlFlow& flow) {
  flow.find_loops();
  const std::vector<std::uint32_t> order = flow.reverse_postorder();
  const std::vector<bool> is_doomed = find_doomed(routine, flow, order);
  std::vector<double> frequencies(flow.blocks.size());
  std::vector<bool> is_done(flow.blocks.size());
  frequencies[0] = 1;
  for (const std::uint32_t current : order) {
    Block& block = flow.blocks[current];
    const Node& last = routine.nodes[block.last];
    const auto weigh = [&](std::uint32_t successor) {
      const Block& next = flow.blocks[successor];
      if (is_doomed[successor] || next.first == last.handler) return kRare;
      return weigh_condition(last, next.first == last.target) /
             (next.loop_depth - (next.is_header && !is_done[successor] ? 1 : 0) < block.loop_depth
                  ? kTurnsOfALoop
                  : 1);
    };
    if (block.is_header) frequencies[current] *= kTurnsOfALoop;
    is_done[current] = true;
    std::ranges::stable_sort(block.successors, std::greater(), weigh);
    double total = 0;
    for (const std::uint32_t successor : block.successors) total += weigh(successor);
    for (const std::uint32_t successor : block.successors) {
      if (!is_done[successor])
        frequencies[successor] += frequencies[current] * weigh(successor) / total;
    }
  }
  return frequencies;
}

bool is_cold(const Block& block, double frequency) {
  return frequency < 100 * kRare * std::pow(kTurnsOfALoop, block.loop_depth);
}

}  // namespace jitcode
