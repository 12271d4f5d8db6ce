// Assembled code. Every instruction has the size that RPython's assembler gives it, so a position
// in `code` is an offset in the user's dump.
//
//   opcode             1 byte: the number in ops.def
//   register           1 byte: its number
//   constant           1 byte: kConstantByte
//   label              2 bytes, little-endian: the target's offset
//   descr              2 bytes: an index into `descrs`
//   switch cases       2 bytes: an index into `switches`
//   list               1 byte for the length, then the items
//   result register    1 byte, last
//   -live-             0 bytes; or the opcode and 2 bytes, which count the -live- lines before it
//
// A dump hides which of its constants are equal, so each use of one is a site of its own, and is
// found by its position. That needs no pool, so no dump has too many constants. The same goes for
// descrs. kConstantByte at a position that has no constant is register 255.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <jitcode/ir/module.hpp>

namespace jitcode {

inline constexpr std::uint8_t kConstantByte = 255;

inline std::uint16_t read_two_bytes(const std::uint8_t* at) {
  return static_cast<std::uint16_t>(at[0] | (at[1] << 8));
}

struct Jitcode : JitcodeHead {
  struct ConstantSite {
    std::uint32_t position;
    std::uint32_t constant;  // in the module's constants
  };

  // What the text showed of one instruction beyond its bytes.
  struct Line {
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    bool is_silent = false;  // a -live- of no bytes
    bool shows_targets = false;
  };

  std::vector<std::uint8_t> code;
  std::vector<ConstantSite> constants;  // by position
  std::vector<std::uint32_t> descrs;    // in the module's descrs

  // These are for people: the disassembler and diagnostics read them, the engines do not.
  std::vector<Line> lines;
  std::vector<std::uint32_t> label_uses;  // which of the labels at one offset each jump named
  std::vector<Operand> live_lists;        // for each -live-, a list and its items
  std::vector<std::uint32_t> columns;     // of all operands; none in a .jcb file
};

struct Bytecode : ModuleTables {
  std::vector<Jitcode> jitcodes;
};

// `module` has been verified.
Bytecode assemble(Module module);

// Nothing, if the bytes and tables of `jitcode` do not agree; those that `assemble` made do.
std::optional<Listing> try_decode(const ModuleTables& tables, const Jitcode& jitcode);

// For a jitcode that `assemble` made.
Listing decode(const ModuleTables& tables, const Jitcode& jitcode);

}  // namespace jitcode
