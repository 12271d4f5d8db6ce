#include <jitcode/ir/disassembler.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace jitcode {
namespace {

char list_letter(Kind kind) { return static_cast<char>(letter_of(kind) - 'a' + 'A'); }

}  // namespace

std::string format_header(const JitcodeHead& head) {
  const bool is_stub = head.origin == JitcodeHead::Origin::stub;
  const bool needs_escapes =
      head.name.find_first_of("`\n\r") != std::string::npos || head.name.empty();
  std::u32string bytes;
  for (const char byte : head.name) bytes += static_cast<std::uint8_t>(byte);
  std::string header = (is_stub ? ".stub " : ".jitcode ") +
                       (needs_escapes ? format_string(bytes, false) : spell_name(head.name));
  if (head.parameters) {
    std::string list;
    for (const Kind kind : kValueKinds) {
      for (std::uint16_t index = 0; index < (*head.parameters)[kind]; ++index) {
        list += (list.empty() ? "" : ", ") + format_register({kind, index});
      }
    }
    header += fmt::format("({})", list);
  }
  return header + (is_stub ? ":" : head.is_named_by_file() ? " dump" : "");
}

std::string format_register(Register reg) {
  if (reg == kExceptionRegister) return "exception";
  if (reg.index == Register::kTemporary) return fmt::format("temp.{}", letter_of(reg.kind));
  return fmt::format("%{}{}", letter_of(reg.kind), reg.index);
}

std::string format_operand(const ModuleTables& tables, const Listing& listing,
                           const Operand& operand) {
  switch (operand.form) {
    case Operand::Form::reg: return format_register(operand.reg());
    case Operand::Form::constant: return "$" + tables.constants.text(operand.index);
    case Operand::Form::descr: return tables.descrs.text(operand.index);
    case Operand::Form::label: return listing.labels[operand.index].name;
    case Operand::Form::list: return {list_letter(operand.kind), '['};
    case Operand::Form::cases: break;
  }
  std::string cases;
  for (const Case& item : listing.switches[operand.index]) {
    cases += fmt::format("{}{}:{}", cases.empty() ? "" : ", ", item.key,
                         listing.labels[item.label].name);
  }
  return fmt::format("<SwitchDictDescr {}>", cases);
}

std::string format_instruction(const ModuleTables& tables, const Listing& listing,
                               const Instruction& instruction) {
  std::string text(info(instruction.op).name);
  const Operands& operands = instruction.operands;
  for (std::size_t at = 0; at < operands.size(); ++at) {
    const Operand& operand = operands[at];
    const bool is_first = at == 0;
    text += (is_first ? " " : ", ") + format_operand(tables, listing, operand);
    if (operand.form == Operand::Form::list) {
      for (std::uint32_t item = 0; item < operand.index; ++item) {
        text += (item == 0 ? "" : ", ") + format_operand(tables, listing, operands[++at]);
      }
      text += ']';
    }
    if (is_first && instruction.shows_targets) text += ", <IndirectCallTargets>";
  }
  if (instruction.result) text += " -> " + format_register(*instruction.result);
  return text;
}

std::string format_usage(Op op) {
  constexpr std::array<std::string_view, 10> kFromLabelOn = {
      "LABEL",      "SwitchDictDescr", "SizeDescr",          "FieldDescr", "FieldDescr",
      "ArrayDescr", "ArrayDescr",      "InteriorFieldDescr", "CallDescr",  "JitCode"};
  std::string text(info(op).name);
  std::string_view separator = " ";
  for (const Parameter& parameter : info(op).parameters()) {
    text += std::exchange(separator, ", ");
    if (parameter.role == Role::value) {
      text += name_of(parameter.kind);
    } else if (parameter.role == Role::list) {
      text += fmt::format("{}[...]", list_letter(parameter.kind));
    } else {
      text += kFromLabelOn.at(static_cast<std::size_t>(parameter.role) -
                              static_cast<std::size_t>(Role::label));
    }
  }
  if (info(op).result != Kind::void_) text += fmt::format(" -> %{}N", letter_of(info(op).result));
  return text;
}

void for_each_line(const ModuleTables& tables, const Listing& listing,
                   absl::FunctionRef<void(const std::string&, const Instruction*)> visit) {
  auto mark = listing.marks.begin();
  for (std::size_t index = 0; index <= listing.instructions.size(); ++index) {
    const std::uint32_t offset = listing.offset_of(index);
    for (; mark != listing.marks.end() && mark->before == index; ++mark) {
      const std::string text =
          mark->label == kNone ? "---" : listing.labels[mark->label].name + ":";
      visit(fmt::format("{:4}  {}", offset, text), nullptr);
    }
    if (index == listing.instructions.size()) break;
    const Instruction& instruction = listing.instructions[index];
    visit(fmt::format("{:4}  {}", offset, format_instruction(tables, listing, instruction)),
          &instruction);
  }
}

std::string disassemble(const Bytecode& bytecode, std::optional<std::uint8_t> live_size) {
  std::string text;
  for (const Declarations::Text& directive : bytecode.declarations.texts)
    text += directive.text + '\n';
  const bool is_bare =
      text.empty() && bytecode.jitcodes.size() == 1 && bytecode.jitcodes[0].is_named_by_file();
  for (const Jitcode& jitcode : bytecode.jitcodes) {
    Listing listing = decode(bytecode, jitcode);
    if (live_size) {
      listing.live_size = *live_size;
      lay_out(listing);
    }
    if (!is_bare) text += (text.empty() ? "" : "\n") + format_header(listing) + '\n';
    for_each_line(
        bytecode, listing,
        [&](const std::string& line, const Instruction* /*instruction*/) { text += line + '\n'; });
  }
  return text;
}

}  // namespace jitcode
