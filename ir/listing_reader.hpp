// Reads the lines of one jitcode, in the codewriter's dump format.
#pragma once

#include <string_view>

#include <absl/container/flat_hash_map.h>

#include <jitcode/ir/cursor.hpp>
#include <jitcode/ir/module.hpp>

namespace jitcode {

class ListingReader {
 public:
  ListingReader(ModuleTables& tables, JitcodeHead head);

  // Reads an instruction, a label or `---`, with or without an offset before it. Throws
  // SyntaxError.
  void read_line(Cursor& cursor);

  [[nodiscard]] bool has_offsets() const { return has_offsets_; }

  // `live_size` holds unless the offset column shows the other.
  Listing finish(std::uint8_t live_size) &&;

 private:
  void define_label(std::string_view name, Mark mark);
  std::uint32_t label_named(std::string_view name);
  void read_operands(Cursor& cursor, Instruction& instruction);
  void read_operand(Cursor& cursor, Instruction& instruction);
  Operand read_value(Cursor& cursor);
  void read_list(Cursor& cursor, Operands& operands);
  std::uint32_t read_cases(Cursor& cursor);

  ModuleTables* tables_;
  Listing listing_;
  absl::flat_hash_map<std::string_view, std::uint32_t> labels_;
  bool has_offsets_ = false;
};

// Reads `%i0`. Throws SyntaxError.
Register read_register(Cursor& cursor);

}  // namespace jitcode
