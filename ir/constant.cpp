// The constants of a dump: Python's repr of whatever the codewriter found in a flow graph.
#include <algorithm>
#include <bit>

#include <jitcode/ir/literal.hpp>

namespace jitcode {
namespace {

using Form = Literal::Form;

// What is left of `<...>` after the cursor, without the closing bracket.
std::string_view rest_inside(Cursor& cursor) {
  cursor.skip_blanks();
  std::string_view rest = cursor.rest();
  if (!rest.empty()) rest.remove_suffix(1);
  return rest;
}

// Reads one of llmemory's AddressOffsets, if that is what comes next.
bool read_offset_term(Cursor& cursor, Literal& sum) {
  if (!cursor.accept('<')) return false;
  const std::string_view kind = cursor.word();
  Literal& term = sum.items.emplace_back();
  term.location = sum.location;
  cursor.skip_blanks();
  term.name = cursor.term();
  if (kind == "ItemOffset") {
    const Literal count = read_literal(cursor);
    if (count.form != Form::integer) return false;
    term.form = Form::item_size;
    term.integer = count.integer;
  } else if (kind == "FieldOffset") {
    term.form = Form::field_offset;
    term.field = cursor.quoted_bytes();
  } else if (kind == "ArrayItemsOffset") {
    term.form = Form::items_offset;
  } else if (kind == "ArrayLengthOffset") {
    term.form = Form::length_offset;
  } else {
    return false;
  }
  return cursor.accept('>');
}

bool read_offset(Cursor cursor, Literal& sum) {
  Cursor inside = cursor;
  inside.expect('<');
  inside.skip_blanks();
  if (inside.peek() != '<') return read_offset_term(cursor, sum);
  while (read_offset_term(inside, sum)) {
    if (!inside.accept('+')) return inside.accept('>');
  }
  return false;
}

// The repr of an array gives its value only if it shows every item, and these are numbers.
bool read_array(Cursor& cursor, Literal& array) {
  if (!cursor.accept('[')) return false;
  while (!cursor.accept(']')) {
    if (cursor.peek() == '<' || cursor.peek() == '(') return false;
    const std::string_view item = cursor.term();
    if (item.empty() || item.ends_with(')')) return false;
    Literal& value = array.items.emplace_back(read_constant(item, array.location));
    if (value.form == Form::bytes || value.form == Form::unicode) {  // "'"
      if (value.text.size() != 1) return false;
      value.form = Form::integer;
      value.integer = value.text[0];
    }
    if (value.form != Form::integer && value.form != Form::real) return false;
    cursor.accept(',');
  }
  return true;
}

// After `<*`.
void read_pointer(Cursor& cursor, Literal& pointer) {
  if (cursor.accept_word("None")) {
    pointer.form = Form::null;
  } else if (cursor.accept_word("fn")) {
    pointer.form = Form::function;
    pointer.name = rest_inside(cursor);
  } else if (cursor.accept("wref -> None")) {
    pointer.form = Form::dead_weakref;
  } else if (cursor.accept_word("array")) {
    if (read_array(cursor, pointer)) pointer.form = Form::array;
  } else if (cursor.peek() == '-' || (cursor.peek() >= '0' && cursor.peek() <= '9')) {
    pointer = read_literal(cursor);
  }
}

// After `Name(`.
void read_symbolic(std::string_view name, Cursor& cursor, Literal& symbolic) {
  constexpr std::string_view kThreadLocal = "RPY_TLOFS_";
  if (name == "r_singlefloat") {
    const Literal value = read_literal(cursor);
    if (value.form != Form::real) return;
    symbolic.form = Form::integer;
    symbolic.integer = std::bit_cast<std::uint32_t>(static_cast<float>(value.real));
  } else if (name == "CDefinedIntSymbolic") {
    const std::string expression = cursor.quoted_bytes();
    if (!expression.starts_with(kThreadLocal)) return;
    symbolic.form = Form::thread_local_offset;
    symbolic.name = expression.substr(kThreadLocal.size());
  }
}

}  // namespace

Literal read_constant(std::string_view text, Location location) {
  Cursor cursor(text, location);
  Literal constant;
  constant.form = Form::unknown;
  constant.location = location;
  if (text == "<fakeaddr NULL>") {
    constant.form = Form::null;
  } else if (cursor.accept("<*")) {
    read_pointer(cursor, constant);
  } else if (text.starts_with('<')) {
    if (read_offset(cursor, constant)) constant.form = Form::offset;
  } else if (text.ends_with(')')) {
    const std::string_view name = cursor.word();
    cursor.expect('(');
    read_symbolic(name, cursor, constant);
  } else {
    constant = read_literal(cursor);
    const bool is_plain = constant.form != Form::anything && constant.capture.empty() &&
                          constant.form != Form::record && constant.form != Form::array;
    if (!is_plain || !cursor.at_end()) {
      throw SyntaxError{location, "this is not a constant",
                        "write a number, a string, or the name of an `.object`, class or jitcode"};
    }
  }
  if (constant.form == Form::unknown) constant.items.clear();
  return constant;
}

}  // namespace jitcode
