#include <jitcode/interp/lowering/routine.hpp>

#include <fmt/core.h>

#include <jitcode/ir/disassembler.hpp>

namespace jitcode {
namespace {

std::string format_variable(const Program& program, const Routine& routine, Variable variable) {
  const Banks& banks = program.bytecode.jitcodes[routine.jitcode].banks;
  if (variable < banks.size()) return format_register(banks.at(variable));
  const std::uint32_t outgoing = routine.variables[variable].outgoing;
  return outgoing != kNone ? fmt::format("arg{}", outgoing)
                           : fmt::format("tmp{}", variable - banks.size());
}

std::string format_input(const Program& program, const Routine& routine, const Input& input) {
  if (input.is_variable()) return format_variable(program, routine, input.variable());
  if (!input.is_constant()) return "$unbound";
  if (input.kind == Kind::ref) return input.bits == 0 ? "$null" : "$ref";
  if (input.kind == Kind::float_) return "$" + format_float(from_word<Float>(input.bits));
  const Function* const function = program.function_at(from_word<Int>(input.bits));
  return "$" + (function != nullptr ? function->name : std::to_string(from_word<Int>(input.bits)));
}

}  // namespace

Arity Node::arguments() const {
  Arity arity;
  auto length = list_lengths.begin();
  for (const Parameter& parameter : info(op).parameters()) {
    if (parameter.role == Role::list)
      arity[parameter.kind] = static_cast<std::uint16_t>(arity[parameter.kind] + *length++);
  }
  return arity;
}

Node make_copy(Input source, Variable result, Position position) {
  constexpr PerKind<Op> kCopies = {{Op::int_copy, Op::ref_copy, Op::float_copy}};
  return {.op = kCopies[source.kind], .position = position, .inputs = {source}, .result = result};
}

Variable Routine::add_variable(VariableInfo variable) {
  variables.push_back(variable);
  return static_cast<Variable>(variables.size() - 1);
}

void Routine::rewrite(absl::FunctionRef<void(Node&, std::vector<Node>&)> expand) {
  std::vector<Node> rewritten;
  rewritten.reserve(nodes.size());
  std::vector<std::uint32_t> moved_to;
  for (Node& node : nodes) {
    moved_to.push_back(static_cast<std::uint32_t>(rewritten.size()));
    expand(node, rewritten);
  }
  moved_to.push_back(static_cast<std::uint32_t>(rewritten.size()));
  nodes = std::move(rewritten);
  for (Node& node : nodes)
    node.for_each_target([&](std::uint32_t& target) { target = moved_to[target]; });
}

std::vector<bool> Routine::find_targets() {
  std::vector<bool> is_target(nodes.size() + 1);
  for (Node& node : nodes)
    node.for_each_target([&](std::uint32_t target) { is_target[target] = true; });
  return is_target;
}

FlowGraph Routine::flow_graph() const {
  FlowGraph graph = {.variable_count = static_cast<std::uint32_t>(variables.size()),
                     .exception_variable = exception};
  graph.nodes.reserve(nodes.size());
  for (const Node& node : nodes) {
    FlowNode& flow =
        graph.nodes.emplace_back(FlowNode{.writes = node.result,
                                          .handler = node.handler,
                                          .falls_through = info(node.op).falls_through});
    for (const Input& input : node.inputs) {
      if (input.is_variable()) flow.reads.push_back(input.variable());
    }
    if (node.target != kNone) flow.jumps.push_back(node.target);
    for (const auto& entry : node.cases) flow.jumps.push_back(entry.second);
  }
  return graph;
}

std::string format_node(const Program& program, const Routine& routine, const Node& node) {
  std::string text(info(node.op).name);
  std::string_view separator = " ";
  const auto add = [&](const std::string& operand) {
    text += std::string(std::exchange(separator, ", ")) + operand;
  };
  if (info(node.op).has(Role::jitcode))
    add(program.function_at(std::get<JitCodeDescr>(*node.descrs).function)->name);
  for (const Input& input : node.inputs) add(format_input(program, routine, input));
  if (node.target != kNone) add(fmt::format("@{}", node.target));
  for (const auto& [key, target] : node.cases) add(fmt::format("{}:@{}", key, target));
  if (node.result != kNone) text += " -> " + format_variable(program, routine, node.result);
  if (node.handler != kNone) text += fmt::format(" catch @{}", node.handler);
  return text;
}

std::string format_routine(const Program& program, const Routine& routine) {
  std::string text;
  for (std::size_t index = 0; index < routine.nodes.size(); ++index) {
    text += fmt::format("{}: {}\n", index, format_node(program, routine, routine.nodes[index]));
  }
  return text;
}

}  // namespace jitcode
