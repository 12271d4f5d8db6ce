#include <jitcode/tools/fuzz/readings.hpp>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/runtime/inspect.hpp>
#include <jitcode/tools/fuzz/examiner.hpp>
#include <jitcode/tools/listings.hpp>

namespace jitcode::fuzz {
namespace {

std::string key_of(std::size_t line, std::string_view subject) {
  return fmt::format("{}{}", line, subject);
}

// Empty for an object that has no name.
std::string as_constant(const Cpu& cpu, Value value) {
  if (value.kind == Kind::int_) return std::to_string(value.as<Int>());
  if (value.kind == Kind::float_) return format_float(value.as<Float>());
  if (value.kind == Kind::void_) return {};
  const Ref ref = value.as<Ref>();
  if (ref.is_null()) return "null";
  const std::string_view name = ref.is_object() ? cpu.name_of_prebuilt(ref) : "";
  return name.empty() ? "" : spell_name(name);
}

std::string expectation_of(const Cpu& cpu, const Outcome& outcome) {
  if (outcome.status == Outcome::Status::stopped)
    return fmt::format(" traps {}", name_of(outcome.fault.trap));
  const std::string value = as_constant(cpu, outcome.value);
  if (outcome.status == Outcome::Status::raised) return " raises " + (value.empty() ? "_" : value);
  return value.empty() ? "" : " == " + value;
}

class RegisterReader final : public Observer {
 public:
  explicit RegisterReader(const Bytecode& bytecode) : listings_(bytecode) {}

  void on_op(const Cpu& cpu, const FrameView& frame) override {
    const Instruction& instruction = listings_.at(frame.position);
    if (info(instruction.op).is_hint) return;
    const Banks& banks = listings_[frame.position.jitcode].banks;
    for (const Operand& operand : instruction.operands) {
      if (operand.form != Operand::Form::reg) continue;
      values[key_of(instruction.location.line - 1, format_register(operand.reg()))] =
          as_constant(cpu, {operand.kind, frame.registers[banks.position(operand.reg())]});
    }
  }

  absl::flat_hash_map<std::string, std::string> values;

 private:
  Listings listings_;
};

}  // namespace

std::string take_readings(const std::string& module, MachineOptions options) {
  Diagnostics diagnostics;
  const std::shared_ptr<const Program> program = link_text("draft.jit", module, diagnostics);
  if (!program) return {};
  RegisterReader reader(program->bytecode);
  options.observer = &reader;
  Machine machine(program, options);
  for (const bridge::Input& input : inputs_of(*program)) {
    machine.reset();
    const Outcome outcome = machine.call_test(input.call);
    const TestDecl& test = program->bytecode.declarations.tests[input.call];
    if (test.outcome == TestDecl::Outcome::returns && !test.pattern)
      reader.values[key_of(test.location.line - 1, ".test")] =
          expectation_of(machine.cpu(), outcome);
  }
  std::string text;
  for (const auto& [key, value] : reader.values) text += fmt::format("{}={}\n", key, value);
  return text;
}

Readings::Readings(const std::string& taken) {
  for (const absl::string_view line : absl::StrSplit(taken, '\n', absl::SkipEmpty()))
    values_.insert(
        std::pair<std::string, std::string>(absl::StrSplit(line, absl::MaxSplits('=', 1))));
}

std::string_view Readings::value(std::size_t line, std::string_view reg) const {
  const auto found = values_.find(key_of(line, reg));
  return found == values_.end() ? std::string_view() : found->second;
}

}  // namespace jitcode::fuzz
