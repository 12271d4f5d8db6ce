#include <jitcode/ir/listing.hpp>

#include <algorithm>

namespace jitcode {
namespace {

std::uint32_t size_of(const Instruction& instruction, std::uint8_t live_size) {
  if (instruction.op == Op::live) return live_size;
  std::uint32_t size = instruction.result ? 2 : 1;
  for (const Operand& operand : instruction.operands) {
    const bool is_wide = operand.form == Operand::Form::descr ||
                         operand.form == Operand::Form::label ||
                         operand.form == Operand::Form::cases;
    size += is_wide ? 2 : 1;
  }
  return size;
}

}  // namespace

std::uint32_t Listing::handler_of(std::uint32_t index) const {
  if (!info(instructions[index].op).can_raise) return kNone;
  std::uint32_t next = index + 1;
  while (next < instructions.size() && instructions[next].op == Op::live) ++next;
  if (next == instructions.size() || instructions[next].op != Op::catch_exception) return kNone;
  return target_of(instructions[next].operands[0]);
}

std::uint32_t Listing::offset_of(std::size_t index) const {
  if (index < instructions.size()) return instructions[index].offset;
  return instructions.empty()
             ? 0
             : instructions.back().offset + size_of(instructions.back(), live_size);
}

std::uint32_t Listing::index_at(std::uint32_t offset) const {
  // A -live- that takes no bytes comes before the op whose offset it shares.
  const auto after = std::ranges::upper_bound(instructions, offset, {}, &Instruction::offset);
  if (after == instructions.begin()) return kNone;
  const Instruction& found = *std::prev(after);
  if (found.offset != offset || found.op == Op::live) return kNone;
  return static_cast<std::uint32_t>(after - instructions.begin() - 1);
}

void lay_out(Listing& listing) {
  std::uint32_t offset = 0;
  for (Instruction& instruction : listing.instructions) {
    instruction.offset = offset;
    offset += size_of(instruction, listing.live_size);
  }
}

std::optional<std::uint8_t> stated_live_size(const Listing& listing) {
  // A vote, so that one wrong offset is reported as itself.
  std::size_t empty = 0;
  std::size_t sized = 0;
  std::uint32_t last_stated = 0;
  std::uint32_t bytes_since = 0;
  std::uint32_t lives_since = 0;
  for (const Instruction& instruction : listing.instructions) {
    if (instruction.stated_offset != kNone) {
      const std::uint32_t excess = instruction.stated_offset - last_stated - bytes_since;
      if (lives_since > 0 && excess == 0) ++empty;
      if (lives_since > 0 && excess == 3 * lives_since) ++sized;
      last_stated = instruction.stated_offset;
      bytes_since = lives_since = 0;
    }
    bytes_since += size_of(instruction, 0);
    if (instruction.op == Op::live) ++lives_since;
  }
  if (empty + sized == 0) return std::nullopt;
  return empty > sized ? 0 : 3;
}

std::uint32_t function_operand(Op op) {
  if (!info(op).calls || !info(op).has(Role::call)) return kNone;
  return info(op).parameters()[1].role == Role::list ? 0 : 1;
}

Arity arguments_of(const Instruction& call) {
  Arity arity;
  for (const Operand& operand : call.operands) {
    if (operand.form == Operand::Form::list) {
      arity[operand.kind] = static_cast<std::uint16_t>(arity[operand.kind] + operand.index);
    }
  }
  return arity;
}

Location location_of(const Instruction& instruction, Register reg) {
  for (const Operand& operand : instruction.operands) {
    if (operand.form == Operand::Form::reg && operand.reg() == reg) {
      return instruction.location.at_column(operand.column);
    }
  }
  return instruction.location;
}

}  // namespace jitcode
