// A value's definitions and uses form a web. Each web becomes a variable.
#include <algorithm>

#include <boost/pending/disjoint_sets.hpp>

#include <jitcode/interp/lowering/control_flow.hpp>
#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {
namespace {

// A strand is a stretch of a variable's life within one block.
class Strands {
 public:
  Strands(const Routine& routine, const ControlFlow& flow) : current_(routine.variables.size()) {
    const Liveness liveness(routine.flow_graph());
    for (const Block& block : flow.blocks) {
      first_of_block_.push_back(count());
      liveness.for_each_live(block.first,
                             [&](Variable variable) { variables_.push_back(variable); });
    }
    first_of_block_.push_back(count());
    webs_ = boost::disjoint_sets_with_storage<>(variables_.size() + routine.size());
  }

  [[nodiscard]] std::uint32_t count() const {
    return static_cast<std::uint32_t>(variables_.size());
  }
  [[nodiscard]] std::uint32_t count_at_entry() const { return first_of_block_[1]; }
  [[nodiscard]] Variable variable_of(std::uint32_t strand) const { return variables_[strand]; }
  [[nodiscard]] std::uint32_t current(Variable variable) const { return current_[variable]; }
  std::size_t web_of(std::uint32_t strand) { return webs_.find_set(strand); }

  void enter(std::uint32_t block) {
    for (auto strand = first_of_block_[block]; strand < first_of_block_[block + 1]; ++strand)
      current_[variables_[strand]] = strand;
  }

  std::uint32_t define(Variable variable) {
    variables_.push_back(variable);
    return current_[variable] = count() - 1;
  }

  void continue_in(std::uint32_t block, Variable except) {
    for (auto strand = first_of_block_[block]; strand < first_of_block_[block + 1]; ++strand) {
      if (variables_[strand] != except) webs_.union_set(strand, current_[variables_[strand]]);
    }
  }

 private:
  std::vector<Variable> variables_;  // by strand
  std::vector<std::uint32_t> first_of_block_;
  std::vector<std::uint32_t> current_;  // by variable
  boost::disjoint_sets_with_storage<> webs_;
};

}  // namespace

void split_variables(Lowerer& /*lowerer*/, Routine& routine) {
  const ControlFlow flow(routine);
  Strands strands(routine, flow);
  for (std::uint32_t block = 0; block < flow.blocks.size(); ++block) {
    strands.enter(block);
    const auto go_to = [&](std::uint32_t node) {
      strands.continue_in(flow.block_of[node], routine.raised);
    };
    for (std::uint32_t index = flow.blocks[block].first; index <= flow.blocks[block].last;
         ++index) {
      Node& node = routine.nodes[index];
      const Variable result = std::exchange(node.result, kNone);
      node.rename_variables([&](Variable variable) { return strands.current(variable); });
      node.for_each_target(go_to);
      if (result != kNone) node.result = strands.define(result);
      if (index == flow.blocks[block].last && node.falls_through()) go_to(index + 1);
    }
  }

  // The first web of a variable keeps it, and that of an argument must be the first.
  std::vector<Variable> variable_of_web(strands.count(), kNone);
  std::vector<bool> is_taken(routine.variables.size());
  const auto rename = [&](std::uint32_t strand) {
    const Variable old = strands.variable_of(strand);
    Variable& variable = variable_of_web[strands.web_of(strand)];
    if (variable == kNone) {
      const bool keeps = old == routine.raised || !is_taken[old];
      variable = keeps ? old : routine.add_variable({routine.variables[old].kind});
      is_taken[old] = true;
    }
    return variable;
  };
  for (std::uint32_t strand = 0; strand < strands.count_at_entry(); ++strand) rename(strand);
  for (Node& node : routine.nodes) node.rename_variables(rename);
}

}  // namespace jitcode::passes
