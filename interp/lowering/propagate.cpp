#include <algorithm>

#include <jitcode/interp/lowering/dataflow.hpp>
#include <jitcode/interp/lowering/facts.hpp>
#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {
namespace {

constexpr auto kBranchesOf = std::to_array<std::pair<Op, Op>>({
    {Op::int_lt, Op::goto_if_not_int_lt},
    {Op::int_le, Op::goto_if_not_int_le},
    {Op::int_eq, Op::goto_if_not_int_eq},
    {Op::int_ne, Op::goto_if_not_int_ne},
    {Op::int_gt, Op::goto_if_not_int_gt},
    {Op::int_ge, Op::goto_if_not_int_ge},
    {Op::float_lt, Op::goto_if_not_float_lt},
    {Op::float_le, Op::goto_if_not_float_le},
    {Op::float_eq, Op::goto_if_not_float_eq},
    {Op::float_ne, Op::goto_if_not_float_ne},
    {Op::float_gt, Op::goto_if_not_float_gt},
    {Op::float_ge, Op::goto_if_not_float_ge},
    {Op::ptr_eq, Op::goto_if_not_ptr_eq},
    {Op::ptr_ne, Op::goto_if_not_ptr_ne},
    {Op::ptr_iszero, Op::goto_if_not_ptr_iszero},
    {Op::ptr_nonzero, Op::goto_if_not_ptr_nonzero},
});

void fold(Node& node) {
  if (node.op == Op::switch_ && node.inputs[0].is_constant()) {
    const auto found = node.cases.find(from_word<Int>(node.inputs[0].bits));
    node = found != node.cases.end() ? node.as_goto(found->second) : Node();
  }
  const std::optional<Flow> flow = node.is_copy() ? std::nullopt : evaluate(node);
  if (!flow) return;
  const bool holds = flow->to != Flow::To::label;
  node = holds && node.result != kNone
             ? node.as_copy(Input::of_constant(result_kind(node), flow->value), node.result)
             : node.decided(holds);
}

class Propagation {
 public:
  using State = Facts::Set;

  Propagation(const Lowerer& lowerer, const Routine& routine)
      : effects_(&lowerer.effects),
        raised_(routine.raised),
        reuses_values_(lowerer.optimizations.has(Optimization::reuse_values)),
        facts_(routine.variables.size()) {}

  static bool meet(State& state, const State& other) {
    return std::exchange(state, state & other) != state;
  }

  const Node& improve(const Node& node, const State& known) {
    node_ = node;
    if (node.has_unknown_input()) return node;
    for (Input& input : node_.inputs) input = through_copies(input, known);
    join_compare(known);
    simplify(node_);
    fold(node_);
    reuse(known);
    if (node_.is_copy() &&
        node_.inputs[0] == through_copies(result_of(node_, node_.inputs[0].kind), known))
      node_ = {};
    return node_;
  }

  void follow(const Node& node, Edge edge, State& known) {
    const std::optional<ObjectAccess> access = effects_->access_of(node);
    if (!effects_->is_contained(node)) facts_.forget_memory(known);
    if (access && access->writes) facts_.forget_aliases(known, *access);
    if (edge == Edge::next && node.result != kNone) facts_.forget_variable(known, node.result);

    const std::optional<Expression> expression = expression_of(node, access);
    if (node.is_branch() && expression) {
      facts_.learn(known, *expression,
                   Input::of_int((edge == Edge::jump) == node.is_negated ? 1 : 0));
    } else if (edge != Edge::next || node.has_unknown_input() || node.reads(node.result)) {
      return;
    } else if (node.is_copy()) {
      // A callee that is inlined later may catch something too, so `raised` does not last.
      if (node.reads(raised_)) return;
      facts_.learn(known, Expression::of(result_of(node, node.inputs[0].kind)), node.inputs[0]);
    } else if (expression && node.result != kNone) {
      facts_.learn(known, *expression, result_of(node, result_kind(node)), access);
    } else if (expression && access && size_of(access->scalar) == sizeof(Word)) {
      facts_.learn(known, *expression, node.inputs.back(), access);
    }
  }

 private:
  static Input result_of(const Node& node, Kind kind) {
    return Input::of_variable(kind, node.result);
  }

  [[nodiscard]] Input through_copies(const Input& input, const State& known) const {
    return input.is_variable() ? facts_.value_of(known, Expression::of(input)).value_or(input)
                               : input;
  }

  // Of a store, it is the load that would read the same place.
  [[nodiscard]] std::optional<Expression> expression_of(
      const Node& node, const std::optional<ObjectAccess>& access) const {
    if (!reuses_values_ || node.has_unknown_input()) return std::nullopt;
    if (access) {
      if (access->is_open) return std::nullopt;
      return {{.part = access->part,
               .owner = access->types.first,
               .offset = access->offset,
               .operands = {node.inputs[0], access->has_index() ? node.inputs[1] : Input()}}};
    }
    const std::span<const Input> operands = operands_of(node);
    if (!is_pure(node) || node.is_copy() || operands.empty() || operands.size() > 2)
      return std::nullopt;
    Expression expression = {node.op, node.meaning};
    std::ranges::copy(operands, expression.operands.begin());
    return expression;
  }

  // A branch on a flag becomes one on what was compared to set it.
  void join_compare(const State& known) {
    const bool is_test = node_.op == Op::goto_if_not_int_ne || node_.op == Op::goto_if_not_int_eq;
    if (!is_test || !node_.inputs[0].is_variable() || node_.inputs[1] != Input::of_int(0)) return;
    const Expression* const compare = facts_.origin_of(known, node_.inputs[0].variable());
    if (compare == nullptr) return;
    const auto* const found =
        std::ranges::find(kBranchesOf, compare->op, &std::pair<Op, Op>::first);
    if (found == kBranchesOf.end()) return;
    const bool wants_false = std::exchange(node_.op, found->second) == Op::goto_if_not_int_eq;
    node_.inputs.assign(compare->operands.begin(),
                        compare->operands.begin() + info(compare->op).parameter_count);
    if (wants_false) node_.invert(node_.target);
  }

  void reuse(const State& known) {
    const std::optional<ObjectAccess> access = effects_->access_of(node_);
    const std::optional<Expression> expression = expression_of(node_, access);
    if (!expression || (access && access->writes)) return;
    if (const std::optional<Input> value = facts_.value_of(known, *expression)) {
      node_ = node_.is_branch() ? node_.decided(value->bits != 0)
                                : node_.as_copy(through_copies(*value, known), node_.result);
    }
  }

  const Effects* effects_;
  Variable raised_;
  bool reuses_values_;
  Facts facts_;
  Node node_;
};

}  // namespace

void propagate(Lowerer& lowerer, Routine& routine) {
  improve_nodes(routine, Propagation(lowerer, routine));
}

}  // namespace jitcode::passes
