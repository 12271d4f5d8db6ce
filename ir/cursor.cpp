#include <jitcode/ir/cursor.hpp>

#include <algorithm>
#include <array>
#include <charconv>

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <boost/locale/utf.hpp>

namespace jitcode {
namespace {

using CharacterSet = std::array<bool, 256>;

constexpr CharacterSet set_of(std::string_view characters) {
  CharacterSet set{};
  for (const char character : characters) set.at(static_cast<std::uint8_t>(character)) = true;
  return set;
}

constexpr CharacterSet kWordCharacters =
    set_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.");
constexpr CharacterSet kTermPunctuation = set_of("\n #,'\"`<>()[]{}");

}  // namespace

bool is_word_character(char character) {
  return kWordCharacters[static_cast<std::uint8_t>(character)];
}

std::string spell_name(std::string_view name) {
  const bool plain = !name.empty() && std::ranges::all_of(name, is_word_character) &&
                     !absl::ascii_isdigit(static_cast<unsigned char>(name[0])) && name[0] != '.';
  return plain ? std::string(name) : fmt::format("`{}`", name);
}

Cursor::Cursor(std::string_view text, Location start)
    : text_(text),
      line_start_(1 - static_cast<std::ptrdiff_t>(start.column)),
      file_(start.file),
      line_(start.line) {}

void Cursor::skip_blanks_and_lines() {
  while (at_line_end() && !at_end()) next_line();
}

void Cursor::next_line() {
  const std::size_t end = peek() == '\n' && !at_end() ? at_ : text_.find('\n', at_);
  if (end == std::string_view::npos) {
    at_ = text_.size();
    return;
  }
  at_ = end + 1;
  line_start_ = static_cast<std::ptrdiff_t>(at_);
  ++line_;
}

bool Cursor::accept(char symbol) {
  skip_blanks();
  if (peek() != symbol) return false;
  ++at_;
  return true;
}

bool Cursor::accept(std::string_view symbols) {
  skip_blanks();
  if (!rest().starts_with(symbols)) return false;
  at_ += symbols.size();
  return true;
}

bool Cursor::accept_word(std::string_view word) {
  skip_blanks();
  return !is_word_character(peek(word.size())) && accept(word);
}

void Cursor::expect(char symbol) {
  if (!accept(symbol)) fail_expecting(fmt::format("`{}`", symbol));
}

void Cursor::expect_line_end() {
  if (!at_line_end()) fail_expecting("the end of the line");
}

std::string_view Cursor::word() {
  skip_blanks();
  const std::size_t start = at_;
  while (is_word_character(peek())) ++at_;
  return since(start);
}

std::string Cursor::name(std::string_view what) {
  if (!accept('`')) {
    const std::string_view plain = word();
    if (plain.empty()) fail_expecting(what);
    return std::string(plain);
  }
  const std::size_t start = at_;
  while (peek() != '`' && peek() != '\n') ++at_;
  std::string odd(since(start));
  if (odd.empty()) fail_expecting(what);
  expect('`');
  return odd;
}

char32_t Cursor::escape(bool unicode) {
  constexpr std::string_view kLetters = "abfnrtv0\\'\"";
  constexpr std::array<char, 11> kMeanings = {'\a', '\b', '\f', '\n', '\r', '\t',
                                              '\v', '\0', '\\', '\'', '"'};
  const char letter = peek(1);
  if (const std::size_t simple = kLetters.find(letter); simple != std::string_view::npos) {
    at_ += 2;
    return static_cast<char32_t>(kMeanings.at(simple));
  }
  std::size_t digits = 0;
  if (letter == 'x') digits = 2;
  if (unicode && letter == 'u') digits = 4;
  if (unicode && letter == 'U') digits = 8;
  const std::string_view hex = text_.substr(std::min(at_ + 2, text_.size()), digits);
  std::uint32_t code = 0;
  if (digits == 0 || hex.size() < digits ||
      std::from_chars(hex.begin(), hex.end(), code, 16).ptr != hex.end()) {
    fail("this is not an escape", R"(write \\, \n, \t or \xNN, and in u"..." also \uNNNN)");
  }
  at_ += 2 + digits;
  return code;
}

std::u32string Cursor::quoted(bool unicode) {
  namespace utf = boost::locale::utf;
  skip_blanks();
  const char quote = peek();
  if (quote != '"' && quote != '\'') fail_expecting("text in quotes");
  const Location opening = location();
  ++at_;
  std::u32string codes;
  while (peek() != quote) {
    if (peek() == '\n') throw SyntaxError{opening, "this quote is not closed on its line", {}};
    if (peek() == '\\') {
      codes += escape(unicode);
    } else if (unicode) {
      const char* next = rest().begin();
      const utf::code_point code = utf::utf_traits<char>::decode(next, text_.end());
      if (code == utf::illegal || code == utf::incomplete) {
        fail("this is not UTF-8", "save the file as UTF-8");
      }
      at_ = static_cast<std::size_t>(next - text_.begin());
      codes += static_cast<char32_t>(code);
    } else {
      codes += static_cast<std::uint8_t>(text_[at_++]);
    }
  }
  ++at_;
  return codes;
}

std::string Cursor::quoted_bytes() {
  const std::u32string codes = quoted(false);
  return {codes.begin(), codes.end()};
}

void Cursor::skip_quoted() {
  const Location opening = location();
  const char quote = text_[at_++];
  for (; peek() != quote; ++at_) {
    if (peek() == '\\' && peek(1) != '\n') ++at_;
    if (peek() == '\n') throw SyntaxError{opening, "this quote is not closed on its line", {}};
  }
}

std::string_view Cursor::term() {
  const std::size_t start = at_;
  const Location opening = location();
  for (std::size_t depth = 0;; ++at_) {
    while (!kTermPunctuation[static_cast<std::uint8_t>(peek())]) ++at_;
    switch (peek()) {
      case '\n':
        if (depth == 0) return since(start);
        throw SyntaxError{opening, "a bracket in this operand is not closed on its line",
                          "if the line was wrapped or cut, join it again"};
      case '\'':
      case '"':
      case '`': skip_quoted(); break;
      case '<':
      case '(':
      case '[':
      case '{': ++depth; break;
      case '>':
        if (at_ > start && text_[at_ - 1] == '-') {  // an arrow
          if (depth > 0) break;
          --at_;
          return since(start);
        }
        [[fallthrough]];
      case ')':
      case ']':
      case '}':
        if (depth == 0) return since(start);
        --depth;
        break;
      default:
        if (depth == 0) return since(start);
    }
  }
}

void Cursor::fail(std::string message, std::string note) const {
  throw SyntaxError{location(), std::move(message), std::move(note)};
}

void Cursor::fail_expecting(std::string_view what, std::string note) const {
  if (rest().starts_with("\u2018") || rest().starts_with("\u2019") ||
      rest().starts_with("\u201C") || rest().starts_with("\u201D")) {
    note = "this is a typographic quote; write ' or \"";
  }
  fail(fmt::format("expected {}{}", what, peek() == '\n' ? " before the end of the line" : " here"),
       std::move(note));
}

}  // namespace jitcode
