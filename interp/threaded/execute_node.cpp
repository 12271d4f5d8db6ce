#include <jitcode/interp/threaded/execute_node.hpp>

#include <jitcode/interp/semantics.hpp>

namespace jitcode::threaded {
namespace {

struct NodeOperands {
  Cpu* cpu;
  const Node* node;
  const Word* frame;
  const Input* next_input = node->inputs.data();
  const std::uint8_t* next_length = node->list_lengths.data();
  const Descr* next_descr = node->descrs;

  Word value(Kind kind) {
    const Input& input = *next_input++;
    if (input.form == Input::Form::unknown) [[unlikely]] {
      cpu->stop_at_unknown(static_cast<std::uint32_t>(input.bits));
      return 0;
    }
    const Word word = input.is_variable() ? frame[input.bits] : input.bits;
    if (kind == Kind::int_ && input.kind == Kind::ref) [[unlikely]]  // see Meaning::class_slot
      return to_word(ops::guard_class(*cpu, from_word<Ref>(word)));
    return word;
  }

  Word implicit(Register reg) { return value(reg.kind); }
  std::size_t list_length() { return *next_length++; }
  void label() {}
  [[nodiscard]] const SwitchTable& cases() const { return node->cases; }
  const Descr& descr() { return *next_descr++; }
};

template <Op kOp>
Flow execute_as(Cpu& cpu, const Node& node, const Word* frame) {
  if constexpr (info(kOp).is_hint) {
    return {};
  } else {
    NodeOperands operands = {&cpu, &node, frame};
    return execute<kOp>(cpu, operands);
  }
}

// Lowering has checked all that `call_function` would.
Flow execute_native(Cpu& cpu, const Node& call, const Word* frame) {
  cpu.arguments.clear();
  for (const Input& input : std::span(call.inputs.data(), call.inputs.size()).subspan(1))
    cpu.arguments.push(input.kind, input.is_variable() ? frame[input.bits] : input.bits);
  return call_native(cpu, *cpu.program.function_at(from_word<Int>(call.inputs[0].bits)),
                     info(call.op).result);
}

constexpr auto kExecutors = []<std::size_t... kOps>(std::index_sequence<kOps...> /*ops*/) {
  return std::array<decltype(&execute_node), kOpCount>{execute_as<static_cast<Op>(kOps)>...};
}(std::make_index_sequence<kOpCount>());

}  // namespace

Flow execute_node(Cpu& cpu, const Node& node, const Word* frame) {
  if (node.meaning == Meaning::native_call) return execute_native(cpu, node, frame);
  Flow flow = kExecutors[static_cast<std::size_t>(node.op)](cpu, node, frame);
  if (node.is_negated && flow.to != Flow::To::end)
    flow.to = flow.to == Flow::To::label ? Flow::To::next : Flow::To::label;
  return flow;
}

}  // namespace jitcode::threaded
