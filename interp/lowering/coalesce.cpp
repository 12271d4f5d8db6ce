#include <algorithm>
#include <numeric>

#include <boost/dynamic_bitset.hpp>

#include <jitcode/interp/lowering/control_flow.hpp>
#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {
namespace {

// Sorts variables into groups that can share a slot.
class Groups {
 public:
  explicit Groups(const Routine& routine)
      : routine_(&routine), leaders_(routine.variables.size()), rivals_(leaders_.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    const Liveness liveness(routine.flow_graph());
    liveness.for_each_live(0, [&](Variable variable) { use(variable); });
    for (const Node& node : routine.nodes) {
      if (node.result == kNone) continue;
      use(node.result);
      liveness.for_each_live(routine.index_of(node) + 1, [&](Variable live) {
        if (!(node.is_copy() && node.reads(live))) set_apart(node.result, live);
      });
    }
  }

  [[nodiscard]] bool is_used(Variable variable) const { return !rivals_[variable].empty(); }

  Variable leader_of(Variable variable) {
    while (leaders_[variable] != variable)
      variable = leaders_[variable] = leaders_[leaders_[variable]];
    return variable;
  }

  bool try_to_merge(Variable one, Variable other) {
    one = leader_of(one);
    other = leader_of(other);
    if (one == other) return true;
    // An argument leads its group, since its slot is given.
    if (is_parameter(other)) std::swap(one, other);
    if (is_parameter(other) || one == routine_->raised || other == routine_->raised ||
        routine_->variables[one].kind != routine_->variables[other].kind || rivals_[one][other])
      return false;
    leaders_[other] = one;
    const Set& inherited = rivals_[other];
    for (auto rival = inherited.find_first(); rival != Set::npos;
         rival = inherited.find_next(rival))
      set_apart(one, static_cast<Variable>(rival));
    return true;
  }

 private:
  using Set = boost::dynamic_bitset<>;

  [[nodiscard]] bool is_parameter(Variable variable) const {
    return routine_->variables[variable].parameter != kNone;
  }

  Set& use(Variable variable) {
    if (!is_used(variable)) rivals_[variable].resize(leaders_.size());
    return rivals_[variable];
  }

  void set_apart(Variable one, Variable other) {
    if (one == other) return;
    use(one).set(other);
    use(other).set(one);
  }

  const Routine* routine_;
  std::vector<Variable> leaders_;
  std::vector<Set> rivals_;
};

// The most frequent first.
std::vector<const Node*> find_copies(const Routine& routine) {
  std::vector<const Node*> copies;
  for (const Node& node : routine.nodes) {
    if (node.is_copy() && node.inputs[0].is_variable()) copies.push_back(&node);
  }
  if (copies.size() < 2) return copies;
  ControlFlow flow(routine);
  const std::vector<double> frequencies = estimate_frequencies(routine, flow);
  std::ranges::stable_sort(copies, std::greater(), [&](const Node* copy) {
    return frequencies[flow.block_of[routine.index_of(*copy)]];
  });
  return copies;
}

}  // namespace

void coalesce(Lowerer& /*lowerer*/, Routine& routine) {
  Groups groups(routine);
  for (const Node* copy : find_copies(routine))
    groups.try_to_merge(copy->inputs[0].variable(), copy->result);

  // The rest is for small frames.
  std::vector<Variable> settled;
  for (Variable variable = 0; variable < routine.variables.size(); ++variable) {
    if (!groups.is_used(variable) || groups.leader_of(variable) != variable) continue;
    const auto takes_it = [&](Variable leader) { return groups.try_to_merge(leader, variable); };
    if (std::ranges::none_of(settled, takes_it)) settled.push_back(variable);
  }

  for (Node& node : routine.nodes) {
    node.rename_variables([&](Variable variable) { return groups.leader_of(variable); });
    if (node.is_copy() && node.reads(node.result)) node = {};
  }
  routine.compact();
}

}  // namespace jitcode::passes
