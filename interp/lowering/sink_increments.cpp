// An increment is put off for as long as nobody reads its result or changes its input, on every way
// to a point. Where it can wait no longer, it is done.
#include <algorithm>
#include <bitset>

#include <jitcode/interp/lowering/dataflow.hpp>
#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {
namespace {

class Postponement {
 public:
  using State = std::bitset<64>;  // the increments that are put off

  explicit Postponement(const Routine& routine) {
    std::vector<Variable> copied_from(routine.variables.size(), kNone);
    for (const Node& node : routine.nodes) {
      if (node.op == Op::int_copy && node.inputs[0].is_variable())
        copied_from[node.result] = node.inputs[0].variable();
    }
    // Each variable is in one at most, so that they can be done in any order.
    std::vector<bool> is_taken(routine.variables.size());
    for (const Node& node : routine.nodes) {
      if (node.op != Op::int_add || !node.inputs[0].is_variable() || !node.inputs[1].is_constant())
        continue;
      const Variable index = node.inputs[0].variable();
      if (copied_from[index] != node.result || index == node.result || is_taken[index] ||
          is_taken[node.result] || increments_.size() == State().size())
        continue;
      is_taken[index] = is_taken[node.result] = true;
      increments_.push_back(node);
    }
  }

  [[nodiscard]] bool is_empty() const { return increments_.empty(); }

  static bool meet(State& state, const State& other) {
    return std::exchange(state, state & other) != state;
  }

  static const Node& improve(const Node& node, const State& /*state*/) { return node; }

  void follow(const Node& node, Edge /*edge*/, State& waiting) const {
    waiting = (waiting & ~forced_by(node)) | put_off_by(node);
  }

  [[nodiscard]] State put_off_by(const Node& node) const {
    return select([&](const Node& increment) {
      return node.op == increment.op && node.result == increment.result &&
             node.inputs == increment.inputs;
    });
  }

  [[nodiscard]] State forced_by(const Node& node) const {
    return select([&](const Node& increment) {
      return node.reads(increment.result) || node.result == increment.result ||
             increment.reads(node.result);
    });
  }

  void emit(const State& due, std::vector<Node>& out) const {
    for (std::size_t number = 0; number < increments_.size(); ++number) {
      if (due[number]) out.push_back(increments_[number]);
    }
  }

 private:
  template <class Predicate>
  [[nodiscard]] State select(Predicate predicate) const {
    State selected;
    for (std::size_t number = 0; number < increments_.size(); ++number)
      selected[number] = predicate(increments_[number]);
    return selected;
  }

  std::vector<Node> increments_;
};

}  // namespace

void sink_increments(Lowerer& /*lowerer*/, Routine& routine) {
  Postponement postponement(routine);
  if (postponement.is_empty()) return;
  routine.drop_unreached();
  const ControlFlow flow(routine);
  const auto at_entry = solve(routine, flow, postponement);
  Postponement::State waiting;
  routine.rewrite([&](Node& node, std::vector<Node>& out) {
    const std::uint32_t index = routine.index_of(node);
    const Block& block = flow.blocks[flow.block_of[index]];
    if (index == block.first) waiting = *at_entry[flow.block_of[index]];
    Postponement::State before = waiting & postponement.forced_by(node);
    Postponement::State after;
    postponement.follow(node, Edge::next, waiting);
    node.for_each_target(
        [&](std::uint32_t target) { before |= waiting & ~*at_entry[flow.block_of[target]]; });
    if (index == block.last && node.falls_through())
      after = waiting & ~*at_entry[flow.block_of[index + 1]];
    postponement.emit(before, out);
    if (postponement.put_off_by(node).none()) out.push_back(std::move(node));
    postponement.emit(after, out);
  });
}

}  // namespace jitcode::passes
