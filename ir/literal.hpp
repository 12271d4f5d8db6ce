// A value as it is written: after `$` in code, in a directive, or on the command line. Names in it
// mean nothing until the module is linked.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <jitcode/ir/cursor.hpp>

namespace jitcode {

struct Literal {
  enum class Form : std::uint8_t {
    integer,   // 5, 0x10, True, 'c'
    real,      // 2.5, inf
    null,      // null, <* None>
    bytes,     // "text"
    unicode,   // u"text"
    name,      // three, Square.min
    record,    // Square { side: 3 }; the name may be missing
    array,     // i64[1, 2]; the name may be missing
    anything,  // _, which only a pattern may hold

    // These occur only in dumps.
    function,             // <* fn name>
    offset,               // a sum of `items`, each one of the next four
    item_size,            // <ItemOffset name integer>
    field_offset,         // <FieldOffset name field>
    items_offset,         // < ArrayItemsOffset name >
    length_offset,        // < ArrayLengthOffset name >
    thread_local_offset,  // CDefinedIntSymbolic('RPY_TLOFS_name')
    dead_weakref,         // <* wref -> None>
    unknown,              // <* struct T>, and whatever else does not give its value
  };

  Form form = Form::null;
  bool is_raw = false;  // raw u8[1, 2]
  Location location;
  std::int64_t integer = 0;
  double real = 0;
  std::string name;
  std::u32string text;
  std::vector<Literal> items;
  std::string field;    // which one this is, in the record that holds it
  std::string capture;  // in a pattern, the name after `as`
};

// Reads a value in the syntax of directives, which may span lines inside its brackets.
Literal read_literal(Cursor& cursor);

// Reads values up to `closer`, apart by commas or line ends.
std::vector<Literal> read_literals(Cursor& cursor, char closer);

// Calls `read_item` for each item up to `closer`, apart by commas or line ends.
template <class ReadItem>
void read_sequence(Cursor& cursor, char closer, ReadItem read_item) {
  const Location start = cursor.location();
  for (cursor.skip_blanks_and_lines(); !cursor.accept(closer); cursor.skip_blanks_and_lines()) {
    if (cursor.at_end() ||
        (cursor.peek() == '.' && cursor.location().line != start.line && cursor.peek(1) >= 'a')) {
      throw SyntaxError{start.at_column(start.column - 1), "this bracket is never closed",
                        std::string("add `") + closer + "`"};
    }
    read_item();
    if (!cursor.accept(',') && cursor.peek() != closer && !cursor.at_line_end()) {
      cursor.fail_expecting(std::string("`,` or `") + closer + "`");
    }
  }
}

// Reads the constant `text`, as the codewriter prints it after `$`.
Literal read_constant(std::string_view text, Location location);

// Python's repr of a float.
std::string format_float(double value);

// A string between double quotes, as read_literal reads it back.
std::string format_string(std::u32string_view text, bool unicode);

}  // namespace jitcode
