#include <jitcode/ir/descr.hpp>

#include <algorithm>
#include <array>

#include <jitcode/ir/cursor.hpp>

namespace jitcode {
namespace {

using Class = DescrText::Class;

constexpr std::array<std::pair<std::string_view, Class>, 7> kClassNames = {{
    {"SizeDescr", Class::size},
    {"FieldDescr", Class::field},
    {"ArrayDescr", Class::array},
    {"InteriorFieldDescr", Class::interior},
    {"CallDescr", Class::call},
    {"JitCode", Class::jitcode},
    {"Descr", Class::any},
}};

// `<CallDescr(rri) EF=2 OS_X>` or `CallDescr(RESULT, ARGS, <EffectInfo 0x1: EF=2 OS=1>)`.
void read_call(Cursor& cursor, bool translated, DescrText& descr) {
  const std::string_view rest = cursor.rest();
  if (const std::size_t tag = rest.rfind(translated ? " OS_" : " OS=");
      tag != std::string_view::npos) {
    descr.name = rest.substr(tag + 1, rest.find_first_of(" >", tag + 1) - tag - 1);
  }
  if (!translated || !cursor.accept('(')) return;
  Arity arguments;
  for (const char letter : cursor.word()) {
    // S is a single float, which travels as an int, and L a long long, which travels as a float.
    const Kind kind = letter == 'S'   ? Kind::int_
                      : letter == 'L' ? Kind::float_
                                      : kind_of_letter(letter);
    if (kind != Kind::void_) ++arguments[kind];
  }
  descr.arguments = arguments;
}

// `FieldDescr<S.f>`, after the `<`.
void read_dotted_field(Cursor& cursor, DescrText& descr) {
  const std::string_view path = cursor.rest().substr(0, cursor.rest().size() - 1);
  const std::size_t dot = path.rfind('.');
  if (dot == std::string_view::npos || dot == 0 || dot + 1 == path.size()) {
    cursor.fail_expecting("a struct and a field", "write FieldDescr<Struct.field>");
  }
  descr.type = path.substr(0, dot);
  descr.name = path.substr(dot + 1);
}

// `SizeDescr(S)` or `FieldDescr(S, 'f')`, after the `(`.
void read_type_and_field(Cursor& cursor, DescrText& descr) {
  cursor.skip_blanks();
  descr.type = cursor.term();
  if (descr.type.empty()) cursor.fail_expecting("a type");
  if (descr.descr_class == Class::field || descr.descr_class == Class::interior) {
    cursor.expect(',');
    descr.name = cursor.quoted_bytes();
  }
  cursor.expect(')');
}

}  // namespace

bool DescrText::fits(Role role) const {
  switch (descr_class) {
    case Class::any: return role != Role::jitcode;
    case Class::size: return role == Role::size;
    case Class::field: return role == Role::field || role == Role::raw_field;
    case Class::array: return role == Role::array || role == Role::raw_array;
    case Class::interior: return role == Role::interior;
    case Class::call: return role == Role::call;
    case Class::jitcode: return role == Role::jitcode;
  }
  return false;
}

DescrText read_descr(std::string_view text, Location location) {
  Cursor cursor(text, location);
  const bool in_angles = cursor.accept('<');
  std::string_view head = cursor.word();
  head.remove_prefix(head.rfind('.') + 1);  // the Python module
  const auto* const known = std::ranges::find_if(
      kClassNames, [&](const auto& entry) { return head.starts_with(entry.first); });
  if (known == kClassNames.end() || !(text.ends_with('>') || text.ends_with(')'))) {
    throw SyntaxError{
        location, "this is no operand",
        "write a register (%i0), a constant ($1), a list (I[...]), a label or a descr"};
  }

  DescrText descr;
  descr.descr_class = known->second;
  if (descr.descr_class == Class::jitcode) {
    descr.name = cursor.quoted_bytes();
  } else if (descr.descr_class == Class::call) {
    read_call(cursor, in_angles, descr);
    constexpr std::string_view kFakeWithOopspec = "CallDescrOS";
    if (head.starts_with(kFakeWithOopspec))
      descr.name = "OS=" + std::string(head.substr(kFakeWithOopspec.size()));
  } else if (!in_angles && descr.descr_class == Class::field && cursor.accept('<')) {
    read_dotted_field(cursor, descr);
  } else if (!in_angles) {
    cursor.expect('(');
    read_type_and_field(cursor, descr);
  }
  return descr;
}

std::string_view describe(Role role) {
  switch (role) {
    case Role::value: return "a register or constant";
    case Role::list: return "a list";
    case Role::label: return "a label";
    case Role::cases: return "a <SwitchDictDescr ...>";
    case Role::size: return "a SizeDescr";
    case Role::field:
    case Role::raw_field: return "a FieldDescr";
    case Role::array:
    case Role::raw_array: return "an ArrayDescr";
    case Role::interior: return "an InteriorFieldDescr";
    case Role::call: return "a CallDescr";
    case Role::jitcode: return "a <JitCode '...'>";
  }
  return {};
}

}  // namespace jitcode
