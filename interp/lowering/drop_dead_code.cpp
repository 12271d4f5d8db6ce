#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {

// Within a block, whole chains go at once. Across blocks, a round takes one link.
void drop_dead_code(Lowerer& lowerer, Routine& routine) {
  constexpr int kRounds = 2;
  std::vector<bool> is_live;
  for (int round = 0; round < kRounds; ++round) {
    const Liveness liveness(routine.flow_graph());
    const auto take_liveness_at = [&](std::uint32_t index) {
      is_live.assign(routine.variables.size(), false);
      liveness.for_each_live(index, [&](Variable variable) { is_live[variable] = true; });
    };
    const std::uint32_t before = routine.size();
    for (std::uint32_t index = before; index-- > 0;) {
      Node& node = routine.nodes[index];
      if (node.has_targets() || !node.falls_through()) {
        take_liveness_at(index);
      } else if (node.result != kNone && !is_live[node.result] &&
                 lowerer.effects.can_be_dropped(node)) {
        node = {};
      } else {
        if (node.result != kNone) is_live[node.result] = false;
        for (const Input& input : node.inputs) {
          if (input.is_variable()) is_live[input.variable()] = true;
        }
      }
    }
    routine.compact();
    if (routine.size() == before) return;
  }
}

}  // namespace jitcode::passes
