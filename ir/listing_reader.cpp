#include <jitcode/ir/listing_reader.hpp>

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include <jitcode/ir/limits.hpp>
#include <jitcode/ir/spelling.hpp>

namespace jitcode {
namespace {

constexpr auto kBeforeJtransform = std::to_array<std::string_view>(
    {"direct_call", "indirect_call", "getfield", "setfield", "getarrayitem", "setarrayitem",
     "getarraysize", "malloc", "malloc_varsize", "cast_pointer", "same_as"});

std::uint32_t read_stated_offset(Cursor& cursor) {
  const std::string_view rest = cursor.rest();
  std::uint32_t offset = kNone;
  const auto [end, error] = std::from_chars(rest.begin(), rest.end(), offset);
  if (error == std::errc::result_out_of_range) cursor.fail("this is too large for an offset");
  cursor.advance(static_cast<std::size_t>(end - rest.begin()));
  cursor.skip_blanks();
  return offset;
}

Op op_named(std::string_view name, Location location) {
  if (const std::optional<Op> op = find_op(name)) return *op;
  if (std::ranges::count(kBeforeJtransform, name) > 0) {
    throw SyntaxError{
        location,
        fmt::format("`{}` is an op of flow graphs: this text was printed before jtransform", name),
        "print the jitcode after transform_graph; in test_flatten.py, pass transform=True"};
  }
  Spelling spelling(name);
  for (const OpInfo& row : op_table::kRows) spelling.consider(row.name);
  throw SyntaxError{location, fmt::format("there is no op `{}`", name),
                    spelling.suggestion("docs/ops.md lists the ops; start a comment with `#`")};
}

}  // namespace

Register read_register(Cursor& cursor) {
  cursor.skip_blanks();
  const Location location = cursor.location();
  if (cursor.peek() != '%') cursor.fail_expecting("a register, such as %i0");
  cursor.advance();
  const std::string_view name = is_word_character(cursor.peek()) ? cursor.word() : "";
  const Kind kind = name.empty() ? Kind::void_ : kind_of_letter(name[0]);
  std::size_t index = limits::kRegistersPerKind;
  if (kind == Kind::void_ || name.size() == 1 ||
      std::from_chars(name.begin() + 1, name.end(), index).ptr != name.end()) {
    throw SyntaxError{location, fmt::format("`%{}` is no register", name),
                      "write %i, %r or %f and a number"};
  }
  if (index >= limits::kRegistersPerKind) {
    throw SyntaxError{location,
                      fmt::format("%{} is past the limit of {} registers of a kind", name,
                                  limits::kRegistersPerKind),
                      fmt::format("use %{0}0 to %{0}{1}", name[0], limits::kRegistersPerKind - 1)};
  }
  return {kind, static_cast<std::uint16_t>(index)};
}

ListingReader::ListingReader(ModuleTables& tables, JitcodeHead head) : tables_(&tables) {
  static_cast<JitcodeHead&>(listing_) = std::move(head);
}

void ListingReader::read_line(Cursor& cursor) {
  const Location start = cursor.location();
  const auto count = static_cast<std::uint32_t>(listing_.instructions.size());
  if (count + listing_.marks.size() >= limits::kLinesPerJitcode) {
    cursor.fail(fmt::format("this jitcode is past the limit of {} lines", limits::kLinesPerJitcode),
                "split it");
  }
  const std::uint32_t stated_offset = read_stated_offset(cursor);
  has_offsets_ = has_offsets_ || stated_offset != kNone;
  const Location location = cursor.location();
  const Mark mark = {.before = count, .stated_offset = stated_offset, .location = start};

  std::string_view name = cursor.word();
  if (name.empty()) {
    if (cursor.accept("---")) {
      listing_.marks.push_back(mark);
      cursor.expect_line_end();
      return;
    }
    if (!cursor.accept("-live-")) {
      cursor.fail_expecting(
          "an op, a label or a directive",
          "if the line above was wrapped, join it again; start a comment with `#`");
    }
    name = "-live-";
  } else if (cursor.accept(':')) {
    define_label(name, mark);
    if (!cursor.at_line_end()) cursor.fail("a label stands on a line of its own");
    return;
  }

  const Op op = op_named(name, location);
  Instruction& instruction = listing_.instructions.emplace_back();
  instruction.op = op;
  instruction.location = location;
  instruction.stated_offset = stated_offset;
  read_operands(cursor, instruction);
}

void ListingReader::define_label(std::string_view name, Mark mark) {
  mark.label = label_named(name);
  Label& label = listing_.labels[mark.label];
  if (label.target != kNone) {
    throw SyntaxError{mark.location, fmt::format("the label `{}` is defined twice", name),
                      "rename it, or start another jitcode with `.jitcode NAME`"};
  }
  label.target = mark.before;
  listing_.marks.push_back(mark);
}

std::uint32_t ListingReader::label_named(std::string_view name) {
  const auto [entry, is_new] = labels_.emplace(name, listing_.labels.size());
  if (is_new) listing_.labels.push_back({std::string(name)});
  return entry->second;
}

void ListingReader::read_operands(Cursor& cursor, Instruction& instruction) {
  while (!cursor.at_line_end()) {
    if (cursor.peek() == '-' && cursor.accept("->")) {
      instruction.result = read_register(cursor);
      cursor.expect_line_end();
      return;
    }
    read_operand(cursor, instruction);
    if (cursor.accept(',') && cursor.at_line_end()) {
      cursor.fail_expecting("an operand", "if the line was wrapped or cut, join it again");
    }
  }
}

void ListingReader::read_operand(Cursor& cursor, Instruction& instruction) {
  const Location location = cursor.location();
  const char first = cursor.peek();
  Operands& operands = instruction.operands;
  if (first == '%' || first == '$') {
    operands.push_back(read_value(cursor));
  } else if (cursor.peek(1) == '[' && (first == 'I' || first == 'R' || first == 'F')) {
    read_list(cursor, operands);
  } else if (first == '<' && cursor.accept("<IndirectCallTargets>")) {
    if (operands.size() != 1 || !info(instruction.op).calls) {
      throw SyntaxError{location, "<IndirectCallTargets> belongs after the function of a call", {}};
    }
    instruction.shows_targets = true;
  } else if (first == '<' && cursor.accept("<SwitchDictDescr")) {
    operands.push_back({Operand::Form::cases, Kind::void_, read_cases(cursor), location.column});
  } else if (first == '-' || (first >= '0' && first <= '9')) {
    cursor.fail("a constant starts with `$`", fmt::format("write ${}", Cursor(cursor).term()));
  } else {
    const std::string_view text = cursor.term();
    if (text.empty()) cursor.fail_expecting("an operand");
    if (std::ranges::all_of(text, is_word_character)) {
      operands.push_back({Operand::Form::label, Kind::void_, label_named(text), location.column});
    } else {
      operands.push_back({Operand::Form::descr, Kind::void_, tables_->descrs.intern(text, location),
                          location.column});
    }
  }
}

Operand ListingReader::read_value(Cursor& cursor) {
  const std::uint32_t column = cursor.location().column;
  if (cursor.peek() == '%') {
    const Register reg = read_register(cursor);
    return {Operand::Form::reg, reg.kind, reg.index, column};
  }
  if (!cursor.accept('$')) cursor.fail_expecting("a register, a constant or `]`");
  const Location location = cursor.location();
  const std::string_view text = cursor.term();
  return {Operand::Form::constant, Kind::void_, tables_->constants.intern(text, location), column};
}

void ListingReader::read_list(Cursor& cursor, Operands& operands) {
  const Location location = cursor.location();
  const std::size_t header = operands.size();
  const Kind kind = kind_of_letter(static_cast<char>(cursor.peek() - 'A' + 'a'));
  operands.push_back({Operand::Form::list, kind, 0, location.column});
  cursor.advance(2);
  while (!cursor.accept(']')) {
    if (++operands[header].index > limits::kListItems) {
      throw SyntaxError{location,
                        fmt::format("this list is past the limit of {} items", limits::kListItems),
                        "pass the values in an array"};
    }
    operands.push_back(read_value(cursor));
    cursor.accept(',');
  }
}

std::uint32_t ListingReader::read_cases(Cursor& cursor) {
  std::vector<Case> cases;
  while (!cursor.accept('>')) {
    const Literal key = read_literal(cursor);
    if (key.form != Literal::Form::integer) {
      throw SyntaxError{key.location, "a switch key is an int", "write cases as KEY:LABEL"};
    }
    cursor.expect(':');
    const std::string_view label = cursor.word();
    if (label.empty()) cursor.fail_expecting("a label");
    cases.push_back({key.integer, label_named(label)});
    cursor.accept(',');
  }
  listing_.switches.push_back(std::move(cases));
  return static_cast<std::uint32_t>(listing_.switches.size() - 1);
}

Listing ListingReader::finish(std::uint8_t live_size) && {
  listing_.live_size = stated_live_size(listing_).value_or(live_size);
  lay_out(listing_);
  return std::move(listing_);
}

}  // namespace jitcode
