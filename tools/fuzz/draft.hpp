// A module as lines of text, which the shrinker edits. Nothing here knows whether it is valid.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <jitcode/ir/bytecode.hpp>

namespace jitcode::fuzz {

using Draft = std::vector<std::string>;

// In one file, with no offsets, and with the tests last.
Draft draft_of(const Bytecode& bytecode);

std::string text_of(const Draft& draft);

struct Span {
  std::size_t first = 0;
  std::size_t end = 0;
};

bool is_header(std::string_view line);
bool is_label(std::string_view line);
bool is_op(std::string_view line);

// The lines of the jitcode that `line` is in, with its header.
Span jitcode_around(const Draft& draft, std::size_t line);

// A name, number or register, with its `$` or `%`.
struct Token {
  std::size_t at = 0;
  std::string_view text;
  bool is_result = false;  // it follows `->`

  [[nodiscard]] bool is_register() const { return text.starts_with('%'); }
};

std::vector<Token> tokens_of(std::string_view line);

// What a directive declares: `Node` for `.class Node`.
std::string_view declared_name(std::string_view line);

// Also where a `$` comes before it. A result is renamed only `with_results`.
void rename(std::string& line, std::string_view from, std::string_view to,
            bool with_results = true);

// Drops the labels that nothing names.
void sweep(Draft& draft);

}  // namespace jitcode::fuzz
