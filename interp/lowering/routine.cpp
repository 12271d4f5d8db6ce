#include <jitcode/interp/lowering/routine.hpp>

#include <algorithm>

#include <jitcode/interp/lowering/opposites.hpp>

namespace jitcode {

Arity Node::arguments() const {
  Arity arity;
  auto length = list_lengths.begin();
  for (const Parameter& parameter : info(op).parameters()) {
    if (parameter.role == Role::list)
      arity[parameter.kind] = static_cast<std::uint16_t>(arity[parameter.kind] + *length++);
  }
  return arity;
}

bool Node::reads(Variable variable) const {
  return std::ranges::any_of(inputs, [&](const Input& input) { return input.is(variable); });
}

bool Node::has_unknown_input() const {
  return std::ranges::count(inputs, Input::Form::unknown, &Input::form) > 0;
}

Node Node::as_copy(Input source, Variable copy) const {
  constexpr PerKind<Op> kCopies = {{Op::int_copy, Op::ref_copy, Op::float_copy}};
  Node node = as(kCopies[source.kind]);
  node.inputs.push_back(source);
  node.result = copy;
  return node;
}

Node Node::as_goto(std::uint32_t destination) const {
  Node node = as(Op::goto_);
  node.target = destination;
  return node;
}

void Node::invert(std::uint32_t destination) {
  target = destination;
  if (!opposite_of(op)) is_negated = !is_negated;
  op = opposite_of(op).value_or(op);
}

std::uint32_t Routine::times_inside(const Node& node, std::uint32_t other) const {
  std::uint32_t times = node.position.jitcode == other ? 1 : 0;
  for (std::uint32_t call = node.inlined_at; call != kNone; call = inlined_calls[call].inlined_at)
    times += inlined_calls[call].position.jitcode == other ? 1U : 0U;
  return times;
}

Variable Routine::add_variable(VariableInfo variable) {
  variables.push_back(variable);
  return static_cast<Variable>(variables.size() - 1);
}

void Routine::rewrite(absl::FunctionRef<void(Node&, std::vector<Node>&)> expand) {
  std::vector<Node> rewritten;
  rewritten.reserve(nodes.size() + (nodes.size() / 4));
  std::vector<std::uint32_t> moved_to;
  moved_to.reserve(nodes.size() + 1);
  for (Node& node : nodes) {
    moved_to.push_back(static_cast<std::uint32_t>(rewritten.size()));
    expand(node, rewritten);
  }
  moved_to.push_back(static_cast<std::uint32_t>(rewritten.size()));
  nodes = std::move(rewritten);
  for (Node& node : nodes)
    node.for_each_target([&](std::uint32_t& target) { target = moved_to[target]; });
}

void Routine::compact() {
  if (std::ranges::find(nodes, Node::kNothing, &Node::op) == nodes.end()) return;
  rewrite([](Node& node, std::vector<Node>& out) {
    if (node.op != Node::kNothing) out.push_back(std::move(node));
  });
}

void Routine::drop_unreached() {
  std::vector<bool> is_reached(nodes.size());
  for (std::vector<std::uint32_t> pending = {0}; !pending.empty();) {
    const std::uint32_t index = pending.back();
    pending.pop_back();
    if (is_reached[index]) continue;
    is_reached[index] = true;
    if (nodes[index].falls_through()) pending.push_back(index + 1);
    nodes[index].for_each_target([&](std::uint32_t target) { pending.push_back(target); });
  }
  for (Node& node : nodes) {
    if (!is_reached[index_of(node)]) node = {};
  }
  compact();
}

std::vector<bool> Routine::find_targets() const {
  std::vector<bool> is_target(nodes.size() + 1);
  for (const Node& node : nodes)
    node.for_each_target([&](std::uint32_t target) { is_target[target] = true; });
  return is_target;
}

FlowGraph Routine::flow_graph() const {
  FlowGraph graph = {.variable_count = static_cast<std::uint32_t>(variables.size()),
                     .exception_variable = raised};
  graph.nodes.reserve(nodes.size());
  for (const Node& node : nodes) {
    FlowNode& flow = graph.nodes.emplace_back();
    flow.writes = node.result;
    flow.handler = node.handler;
    flow.falls_through = node.falls_through();
    for (const Input& input : node.inputs) {
      if (input.is_variable()) flow.reads.push_back(input.variable());
    }
    if (node.target != kNone) flow.jumps.push_back(node.target);
    for (const auto& entry : node.cases) flow.jumps.push_back(entry.second);
  }
  return graph;
}

}  // namespace jitcode
