#include <jitcode/ir/literal.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <jitcode/ir/limits.hpp>

namespace jitcode {
namespace {

using Form = Literal::Form;

bool is_digit(char character) { return character >= '0' && character <= '9'; }

// Ints from 2**63 up are unsigned words, and wrap as RPython's casts do.
void parse_integer(std::string_view digits, bool negative, Literal& literal) {
  const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
  if (hex) digits.remove_prefix(2);
  if (digits.ends_with('L')) digits.remove_suffix(1);
  std::uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), magnitude, hex ? 16 : 10);
  if (digits.empty() || end != digits.end()) {
    throw SyntaxError{literal.location, "this is not a number", {}};
  }
  if (error != std::errc{} || (negative && magnitude > std::uint64_t{1} << 63)) {
    throw SyntaxError{literal.location, "this int does not fit in 64 bits", {}};
  }
  if (!hex && digits.size() > 1 && digits[0] == '0') {
    throw SyntaxError{literal.location, "an int with a leading zero could be octal or decimal",
                      "write it in decimal without the zero"};
  }
  literal.form = Form::integer;
  literal.integer = static_cast<std::int64_t>(negative ? 0 - magnitude : magnitude);
}

void read_number(Cursor& cursor, Literal& literal) {
  const bool negative = cursor.peek() == '-';
  if (negative || cursor.peek() == '+') cursor.advance();
  const std::size_t start = cursor.position();
  if (!is_word_character(cursor.peek())) cursor.fail_expecting("a number");
  const std::string_view head = cursor.word();
  const bool hex = head.find_first_of("xX") != std::string_view::npos;
  if (hex || head.find_first_of(".eEn") == std::string_view::npos) {
    parse_integer(head, negative, literal);
    return;
  }
  if ((head.back() == 'e' || head.back() == 'E') &&
      (cursor.peek() == '-' || cursor.peek() == '+')) {
    cursor.advance();
    while (is_word_character(cursor.peek())) cursor.advance();
  }
  const std::string_view digits = cursor.since(start);
  if (!absl::SimpleAtod({digits.data(), digits.size()}, &literal.real)) {
    throw SyntaxError{literal.location, "this is not a number", {}};
  }
  literal.form = Form::real;
  if (negative) literal.real = -literal.real;
}

// One character in single quotes is an int, as RPython's Char is.
void read_text(Cursor& cursor, bool unicode, Literal& literal) {
  const bool single_quotes = cursor.peek() == '\'';
  literal.text = cursor.quoted(unicode);
  literal.form = unicode ? Form::unicode : Form::bytes;
  if (single_quotes && literal.text.size() == 1) {
    literal.form = Form::integer;
    literal.integer = literal.text[0];
  }
}

Literal read_nested(Cursor& cursor, std::size_t depth);

void read_members(Cursor& cursor, std::size_t depth, Literal& literal) {
  if (cursor.accept('[')) {
    literal.form = Form::array;
    read_sequence(cursor, ']', [&] { literal.items.push_back(read_nested(cursor, depth + 1)); });
  } else if (cursor.accept('{')) {
    literal.form = Form::record;
    read_sequence(cursor, '}', [&] {
      const Location location = cursor.location();
      std::string field = cursor.name("a field's name");
      cursor.expect(':');
      Literal& member = literal.items.emplace_back(read_nested(cursor, depth + 1));
      member.field = std::move(field);
      member.location = location;
    });
  }
}

// Consumes a keyword that is a value, if one is next.
bool read_keyword(Cursor& cursor, Literal& literal) {
  if (cursor.accept_word("null") || cursor.accept_word("None")) return true;
  if (cursor.accept_word("_")) {
    literal.form = Form::anything;
    return true;
  }
  literal.integer = cursor.accept_word("True") ? 1 : 0;
  if (literal.integer == 1 || cursor.accept_word("False")) {
    literal.form = Form::integer;
    return true;
  }
  const bool infinite = cursor.accept_word("inf");
  if (infinite || cursor.accept_word("nan")) {
    literal.form = Form::real;
    literal.real = infinite ? std::numeric_limits<double>::infinity() : std::nan("");
    return true;
  }
  return false;
}

Literal read_nested(Cursor& cursor, std::size_t depth) {
  cursor.skip_blanks();
  if (depth > limits::kNesting) {
    cursor.fail(fmt::format("values nest more than {} deep", limits::kNesting),
                "name the inner ones with `.object`");
  }
  Literal literal;
  literal.location = cursor.location();
  const char first = cursor.peek();
  if (is_digit(first) || first == '-' || first == '+' ||
      (first == '.' && is_digit(cursor.peek(1)))) {
    read_number(cursor, literal);
  } else if (first == '"' || first == '\'') {
    read_text(cursor, false, literal);
  } else if (first == 'u' && (cursor.peek(1) == '"' || cursor.peek(1) == '\'')) {
    cursor.advance();
    read_text(cursor, true, literal);
  } else if (!read_keyword(cursor, literal)) {
    literal.is_raw = cursor.accept_word("raw");
    cursor.skip_blanks();
    if (cursor.peek() != '[' && cursor.peek() != '{') {
      literal.form = Form::name;
      literal.name = cursor.name("a value");
    }
    read_members(cursor, depth, literal);
  }
  if (cursor.accept_word("as")) literal.capture = cursor.name("a name for the matched value");
  return literal;
}

}  // namespace

Literal read_literal(Cursor& cursor) { return read_nested(cursor, 0); }

std::vector<Literal> read_literals(Cursor& cursor, char closer) {
  std::vector<Literal> literals;
  read_sequence(cursor, closer, [&] { literals.push_back(read_literal(cursor)); });
  return literals;
}

std::string format_float(double value) {
  if (std::isnan(value)) return "nan";
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".en") == std::string::npos) text += ".0";
  return text;
}

std::string format_string(std::u32string_view text, bool unicode) {
  std::string written = unicode ? "u\"" : "\"";
  for (const char32_t character : text) {
    const auto code = static_cast<std::uint32_t>(character);
    if (code == '"' || code == '\\') written += '\\';
    if (code == '\n') {
      written += "\\n";
    } else if (code >= ' ' && code <= '~') {
      written += static_cast<char>(code);
    } else if (code <= 0xFF) {
      written += fmt::format("\\x{:02x}", code);
    } else {
      written += code <= 0xFFFF ? fmt::format("\\u{:04x}", code) : fmt::format("\\U{:08x}", code);
    }
  }
  return written + '"';
}

}  // namespace jitcode
