// Bytecode to nodes. Hints go, and each catch_exception becomes the handler of the op before it.
#include <algorithm>

#include <jitcode/interp/lowering/routine.hpp>

namespace jitcode {
namespace {

class Translator {
 public:
  Translator(Cpu& cpu, std::uint32_t jitcode)
      : cpu_(&cpu),
        jitcode_(jitcode),
        listing_(decode(cpu.program.bytecode, cpu.program.bytecode.jitcodes[jitcode])),
        constant_(cpu.program.jitcodes[jitcode].constants.data()),
        descr_(cpu.program.jitcodes[jitcode].descrs.data()) {}

  Routine translate(const Arity& parameters, std::optional<std::uint32_t> start) {
    Routine routine = {.jitcode = jitcode_, .parameters = parameters};
    for (Variable variable = 0; variable < listing_.banks.size(); ++variable) {
      const Register reg = listing_.banks.at(variable);
      const bool is_parameter =
          reg.index < Register::kTemporary && reg.index < parameters[reg.kind];
      routine.add_variable(
          {reg.kind, is_parameter ? parameters.start(reg.kind) + reg.index : kNone});
    }

    routine.raised = routine.add_variable({Kind::ref});

    const Variable caught = listing_.banks.position(kExceptionRegister);
    const Node entry = {.position = {jitcode_, start.value_or(0)}};
    routine.nodes.reserve(listing_.instructions.size() + 1);
    if (start) {
      routine.variables[caught].parameter = parameters.start(Kind::float_) - 1;
      routine.nodes.push_back(entry.as_goto(index_of(*start) + 1));
    } else {
      // Frames are not cleared, and this is the one register that may be read before it is set.
      routine.nodes.push_back(entry.as_copy(Input::of_constant(Kind::ref, 0), caught));
    }
    for (std::uint32_t index = 0; index < listing_.instructions.size(); ++index) {
      routine.nodes.push_back(translate_instruction(index));
      routine.nodes.back().for_each_target([](std::uint32_t& target) { ++target; });
    }
    const auto reads_caught = [&](const Node& node) { return node.reads(caught); };
    if (std::ranges::any_of(routine.nodes, reads_caught)) {
      add_catches(routine, caught);
    } else if (!start) {
      routine.nodes[0] = {};
    }
    routine.drop_unreached();
    return routine;
  }

 private:
  // Once callees are inlined, a routine has several exception registers. So the engine sets one
  // variable, and each handler starts by copying that.
  static void add_catches(Routine& routine, Variable caught) {
    for (std::uint32_t index = 0, end = routine.size(); index < end; ++index) {
      Node& node = routine.nodes[index];
      if (node.handler == kNone) continue;
      Node copy = node.as_copy(Input::of_variable(Kind::ref, routine.raised), caught);
      Node jump = node.as_goto(std::exchange(node.handler, routine.size()));
      routine.nodes.push_back(std::move(copy));
      routine.nodes.push_back(std::move(jump));
    }
  }

  [[nodiscard]] Input input_for(Register reg) const {
    return Input::of_variable(reg.kind, listing_.banks.position(reg));
  }

  [[nodiscard]] std::uint32_t index_of(std::uint32_t offset) const {
    const std::vector<Instruction>& all = listing_.instructions;
    return static_cast<std::uint32_t>(std::ranges::find(all, offset, &Instruction::offset) -
                                      all.begin());
  }

  Input next_constant() {
    const Datum& datum = *constant_++;
    if (datum.form == Datum::Form::unknown) return {Input::Form::unknown, datum.kind, datum.bits};
    return {Input::Form::constant, datum.kind, cpu_->evaluate(datum)};
  }

  void add_operand(const Operand& operand, Node& node) {
    switch (operand.form) {
      case Operand::Form::reg: node.inputs.push_back(input_for(operand.reg())); break;
      case Operand::Form::constant: node.inputs.push_back(next_constant()); break;
      case Operand::Form::list:
        node.list_lengths.push_back(static_cast<std::uint8_t>(operand.index));
        break;
      case Operand::Form::label: node.target = listing_.target_of(operand); break;
      case Operand::Form::descr:
        if (node.descrs == nullptr) node.descrs = descr_;
        ++descr_;
        break;
      case Operand::Form::cases: {
        std::vector<SwitchTable::value_type> cases;
        for (const Case& item : listing_.switches[operand.index])
          cases.emplace_back(item.key, listing_.labels[item.label].target);
        node.cases = {cases.begin(), cases.end()};
      }
    }
  }

  Node translate_instruction(std::uint32_t index) {
    const Instruction& instruction = listing_.instructions[index];
    const OpInfo& op = info(instruction.op);
    Node node = {.op = instruction.op, .position = {jitcode_, instruction.offset}};
    if (instruction.op == Op::live) return node;
    if (op.implicit_read) node.inputs.push_back(input_for(*op.implicit_read));
    for (const Operand& operand : instruction.operands) add_operand(operand, node);
    if (const std::optional<Register> written = instruction.written())
      node.result = listing_.banks.position(*written);
    node.handler = listing_.handler_of(index);
    return op.is_hint ? Node() : node;
  }

  Cpu* cpu_;
  std::uint32_t jitcode_;
  Listing listing_;
  const Datum* constant_;
  const Descr* descr_;
};

}  // namespace

Routine translate(Cpu& cpu, std::uint32_t jitcode, const Arity& parameters,
                  std::optional<std::uint32_t> start) {
  return Translator(cpu, jitcode).translate(parameters, start);
}

}  // namespace jitcode
