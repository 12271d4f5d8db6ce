// A position in text, with the lexical rules that ops and directives share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include <jitcode/ir/source.hpp>

namespace jitcode {

// Thrown by the parsers, and caught by the reader, which goes on at the next line.
struct SyntaxError {
  Location location;
  std::string message;
  std::string note;
};

class Cursor {
 public:
  // `start` is where `text` begins in its file.
  Cursor(std::string_view text, Location start);

  [[nodiscard]] Location location() const {
    return {file_, line_,
            static_cast<std::uint32_t>(static_cast<std::ptrdiff_t>(at_) - line_start_) + 1};
  }
  [[nodiscard]] std::size_t position() const { return at_; }
  [[nodiscard]] std::string_view since(std::size_t start) const {
    return text_.substr(start, at_ - start);
  }
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] bool at_end() const { return at_ >= text_.size(); }

  // The end of the text reads as the end of a line.
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n';
  }
  void advance(std::size_t count = 1) { at_ += count; }

  // Skips blanks and a comment, but no line end.
  void skip_blanks() {
    while (peek() == ' ') ++at_;
    if (peek() == '#') at_ = std::min(text_.find('\n', at_), text_.size());
  }
  void skip_blanks_and_lines();
  void next_line();

  bool at_line_end() {
    skip_blanks();
    return peek() == '\n';
  }

  // These skip blanks first.
  bool accept(char symbol);
  bool accept(std::string_view symbols);
  bool accept_word(std::string_view word);
  void expect(char symbol);
  void expect_line_end();

  // Letters, digits, `_` and `.`, as many as there are.
  std::string_view word();
  // A word, or anything between backquotes. `what` says what was wanted, if there is neither.
  std::string name(std::string_view what);
  // Text between single or double quotes, with Python's escapes. Each item is one code point if
  // `unicode`, and otherwise one byte.
  std::u32string quoted(bool unicode);
  std::string quoted_bytes();
  // One operand of a dump: up to a blank or separator that is outside all brackets and quotes.
  std::string_view term();

  [[noreturn]] void fail(std::string message, std::string note = {}) const;
  [[noreturn]] void fail_expecting(std::string_view what, std::string note = {}) const;

 private:
  void skip_quoted();
  char32_t escape(bool unicode);

  std::string_view text_;
  std::size_t at_ = 0;
  std::ptrdiff_t line_start_;
  std::uint32_t file_;
  std::uint32_t line_;
};

bool is_word_character(char character);

// `name` as Cursor::name reads it back.
std::string spell_name(std::string_view name);

}  // namespace jitcode
