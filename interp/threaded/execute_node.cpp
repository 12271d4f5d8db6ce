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

  Word value(Kind /*kind*/) {
    const Input& input = *next_input++;
    if (input.is_variable()) return frame[input.bits];
    if (!input.is_constant()) [[unlikely]] {
      cpu->stop_at_unknown(static_cast<std::uint32_t>(input.bits));
      return 0;
    }
    return input.bits;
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

constexpr auto kExecutors = []<std::size_t... kOps>(std::index_sequence<kOps...> /*ops*/) {
  return std::array<decltype(&execute_node), kOpCount>{execute_as<static_cast<Op>(kOps)>...};
}(std::make_index_sequence<kOpCount>());

}  // namespace

Flow execute_node(Cpu& cpu, const Node& node, const Word* frame) {
  return kExecutors[static_cast<std::size_t>(node.op)](cpu, node, frame);
}

}  // namespace jitcode::threaded
