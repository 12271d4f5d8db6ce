// A Routine as text, for `dis --lowered` and the tests of the passes.
#include <fmt/core.h>

#include <jitcode/interp/lowering/routine.hpp>
#include <jitcode/ir/disassembler.hpp>

namespace jitcode {
namespace {

std::string format_variable(const Program& program, const Routine& routine, Variable variable) {
  const Banks& banks = program.bytecode.jitcodes[routine.jitcode].banks;
  const Routine::VariableInfo& about = routine.variables[variable];
  if (variable < banks.size()) return format_register(banks.at(variable));
  if (variable == routine.raised) return "raised";
  return about.outgoing != kNone
             ? fmt::format("arg{}", about.outgoing)
             : fmt::format("{}{}", letter_of(about.kind), variable - routine.raised);
}

std::string format_input(const Program& program, const Routine& routine, const Input& input) {
  if (input.is_variable()) return format_variable(program, routine, input.variable());
  if (!input.is_constant()) return "$unbound";
  if (input.kind == Kind::ref) return input.bits == 0 ? "$null" : "$ref";
  if (input.kind == Kind::float_) return "$" + format_float(from_word<Float>(input.bits));
  const Int value = from_word<Int>(input.bits);
  if (const Function* const function = program.function_at(value)) return "$" + function->name;
  const Type* const type = program.class_at(value);
  return "$" + (type != nullptr ? type->name : std::to_string(value));
}

std::string format_descr(const Program& program, const Descr& descr) {
  if (const auto* const callee = std::get_if<JitCodeDescr>(&descr))
    return program.function_at(callee->function)->name;
  if (const auto* const size = std::get_if<SizeDescr>(&descr)) return size->type->name;
  if (const auto* const field = std::get_if<FieldDescr>(&descr))
    return fmt::format(".{}", field->name);
  const auto* const interior = std::get_if<InteriorDescr>(&descr);
  return interior != nullptr ? fmt::format(".{}", interior->name) : "";
}

}  // namespace

std::string format_node(const Program& program, const Routine& routine, const Node& node) {
  std::string text = fmt::format("{}{}", node.is_negated ? "not " : "", info(node.op).name);
  std::string_view separator = " ";
  const auto add = [&](const std::string& operand) {
    if (!operand.empty()) text += std::string(std::exchange(separator, ", ")) + operand;
  };
  const std::string descr = node.descrs != nullptr ? format_descr(program, *node.descrs) : "";
  const bool names_callee = info(node.op).has(Role::jitcode);
  if (names_callee) add(descr);
  for (const Input& input : node.inputs) {
    add((node.meaning == Meaning::class_slot ? "class of " : "") +
        format_input(program, routine, input));
  }
  if (!names_callee) add(descr);
  if (node.target != kNone) add(fmt::format("@{}", node.target));
  for (const auto& [key, target] : node.cases) add(fmt::format("{}:@{}", key, target));
  if (node.result != kNone) text += " -> " + format_variable(program, routine, node.result);
  if (node.handler != kNone) text += fmt::format(" catch @{}", node.handler);
  if (node.is_type_known) text += node.is_just_allocated ? " (new)" : " (type known)";
  return text;
}

std::string format_routine(const Program& program, const Routine& routine) {
  std::string text;
  for (const Node& node : routine.nodes)
    text += fmt::format("{}: {}\n", routine.index_of(node), format_node(program, routine, node));
  return text;
}

}  // namespace jitcode
