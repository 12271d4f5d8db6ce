// Instructions as text, in the codewriter's dump format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <absl/functional/function_ref.h>

#include <jitcode/ir/bytecode.hpp>

namespace jitcode {

// ".jitcode f(%i0)"
std::string format_header(const JitcodeHead& head);

std::string format_register(Register reg);
std::string format_operand(const ModuleTables& tables, const Listing& listing,
                           const Operand& operand);
std::string format_instruction(const ModuleTables& tables, const Listing& listing,
                               const Instruction& instruction);

// The shape of an op: "int_add i, i -> %i".
std::string format_usage(Op op);

// Calls `visit(text, instruction)` for each line of the dump; labels and `---` have no instruction.
void for_each_line(const ModuleTables& tables, const Listing& listing,
                   absl::FunctionRef<void(const std::string&, const Instruction*)> visit);

// The whole module, as text that reads back to the same bytecode. A bare dump comes back as it
// was. With a `live_size`, the offsets are those of a PyPy whose -live- takes that many bytes.
std::string disassemble(const Bytecode& bytecode, std::optional<std::uint8_t> live_size = {});

}  // namespace jitcode
