#include <jitcode/tools/tracer.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/runtime/inspect.hpp>

namespace jitcode {
namespace {

constexpr std::size_t kDeepestIndent = 30;
constexpr std::size_t kValueBudget = 4;

// An int that is the address of a vtable or function is followed by its name.
std::string format_operand_value(const Cpu& cpu, Value value) {
  std::string text = format_value(cpu, value, kValueBudget);
  if (value.kind != Kind::int_) return text;
  if (const Type* const type = cpu.program.class_at(value.as<Int>()))
    text += fmt::format("({})", type->name);
  if (const Function* const function = cpu.program.function_at(value.as<Int>()))
    text += fmt::format("({})", function->name);
  return text;
}

}  // namespace

void Tracer::on_op(const Cpu& cpu, const FrameView& frame) {
  flush();
  if (count_++ < skip_) return;
  const Listing& listing = listings_[frame.position.jitcode];
  const Instruction& instruction = listings_.at(frame.position);
  line_ = fmt::format("{}{}@{:<4} {}", std::string(2 * std::min(frame.depth, kDeepestIndent), ' '),
                      listing.name, frame.position.offset,
                      format_instruction(cpu.program.bytecode, listing, instruction));
  std::vector<Register> shown;
  for (const Operand& operand : instruction.operands) {
    if (operand.form != Operand::Form::reg || std::ranges::count(shown, operand.reg()) > 0)
      continue;
    const Register reg = shown.emplace_back(operand.reg());
    const Value value = {reg.kind, frame.registers[listing.banks.position(reg)]};
    annotate(fmt::format("{}={}", format_register(reg), format_operand_value(cpu, value)));
  }
}

void Tracer::on_result(const Cpu& cpu, Value result) {
  if (!line_.empty()) annotate("=> " + format_operand_value(cpu, result));
}

void Tracer::on_catch(const Cpu& cpu, const FrameView& frame, Ref exception) {
  on_op(cpu, frame);
  if (!line_.empty()) annotate("caught " + format_value(cpu, Value::of(exception), kValueBudget));
}

void Tracer::annotate(const std::string& text) {
  line_ += (std::exchange(is_annotated_, true) ? " " : "  # ") + text;
}

void Tracer::flush() {
  if (line_.empty()) return;
  sink_(printable(line_) + '\n');
  line_.clear();
  is_annotated_ = false;
}

}  // namespace jitcode
