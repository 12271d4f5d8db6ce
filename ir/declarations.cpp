#include <jitcode/ir/declarations.hpp>

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/core.h>

#include <jitcode/ir/descr.hpp>
#include <jitcode/ir/listing_reader.hpp>
#include <jitcode/ir/spelling.hpp>

namespace jitcode {
namespace {

Location next_location(Cursor& cursor) {
  cursor.skip_blanks();
  return cursor.location();
}

std::uint32_t read_count(Cursor& cursor, std::string_view what) {
  cursor.skip_blanks();
  const std::string_view rest = cursor.rest();
  std::uint32_t count = 0;
  const auto [end, error] = std::from_chars(rest.begin(), rest.end(), count);
  if (error == std::errc::result_out_of_range) cursor.fail("this number is far too large");
  if (error != std::errc{}) cursor.fail_expecting(what);
  cursor.advance(static_cast<std::size_t>(end - rest.begin()));
  return count;
}

MemberDecl read_member(Cursor& cursor) {
  MemberDecl member;
  member.location = next_location(cursor);
  member.name = cursor.name("a field's name");
  cursor.skip_blanks();
  if (member.name == "slot" && cursor.peek() != ':' && cursor.peek() != '=') {
    member.form = MemberDecl::Form::slot;
    member.name = cursor.name("a slot's name");
    member.scalar = cursor.accept(':') ? cursor.name("a type, such as i64") : "i64";
    if (cursor.accept('=')) member.value = read_literal(cursor);
  } else if (cursor.accept('=')) {
    member.form = MemberDecl::Form::assignment;
    member.value = read_literal(cursor);
  } else {
    if (!cursor.accept(':')) cursor.fail_expecting("`:` and the field's type");
    member.scalar = cursor.name("a type, such as i64, f64 or ref");
    if (cursor.accept('[')) {
      member.count = read_count(cursor, "a number of items");
      cursor.expect(']');
    }
  }
  return member;
}

template <TypeDecl::Form kForm>
void read_type(Cursor& cursor, Declarations& declarations) {
  TypeDecl type;
  type.form = kForm;
  type.location = next_location(cursor);
  type.name = cursor.name("the type's name");
  const bool can_inherit = kForm == TypeDecl::Form::struct_ || kForm == TypeDecl::Form::class_;
  if (can_inherit && cursor.accept(':')) type.base = cursor.name("the base's name");
  if (cursor.accept('{')) {
    read_sequence(cursor, '}', [&] { type.members.push_back(read_member(cursor)); });
  } else if (kForm == TypeDecl::Form::array) {
    if (!cursor.accept('=')) cursor.fail_expecting("`= TYPE` or `{ FIELDS }`");
    MemberDecl& item = type.members.emplace_back();
    item.location = next_location(cursor);
    item.scalar = cursor.name("a type, such as i64, f64 or ref");
  }
  declarations.types.push_back(std::move(type));
}

void read_object(Cursor& cursor, Declarations& declarations) {
  ObjectDecl object;
  object.location = next_location(cursor);
  object.name = cursor.name("the object's name");
  cursor.expect('=');
  object.value = read_literal(cursor);
  declarations.objects.push_back(std::move(object));
}

CallDecl read_call(Cursor& cursor) {
  CallDecl call;
  call.location = next_location(cursor);
  call.name = cursor.name("a function's name");
  if (cursor.accept('(')) call.arguments = read_literals(cursor, ')');
  return call;
}

void read_stub(Cursor& cursor, Declarations& declarations) {
  StubDecl stub;
  stub.call = read_call(cursor);
  if (cursor.at_line_end()) stub.outcomes.emplace_back();
  while (stub.outcomes.empty() || cursor.accept_word("then")) {
    StubDecl::Outcome& outcome = stub.outcomes.emplace_back();
    outcome.raises = cursor.accept_word("raises");
    if (!outcome.raises && !cursor.accept_word("returns"))
      cursor.fail_expecting("`returns` or `raises`");
    if (outcome.raises || !(cursor.at_line_end() || Cursor(cursor).accept_word("then")))
      outcome.value = read_literal(cursor);
  }
  declarations.stubs.push_back(std::move(stub));
}

TestDecl& current_test(const Cursor& cursor, Declarations& declarations) {
  if (declarations.tests.empty() || declarations.tests.back().expects_diagnostic() ||
      declarations.tests.back().location.file != cursor.location().file) {
    cursor.fail("this belongs to a test", "put it below a `.test` that makes a call");
  }
  return declarations.tests.back();
}

void read_given(Cursor& cursor, Declarations& declarations) {
  current_test(cursor, declarations);
  read_stub(cursor, declarations);
  declarations.stubs.back().test = static_cast<std::uint32_t>(declarations.tests.size() - 1);
}

void read_binding(Cursor& cursor, Declarations& declarations) {
  BindingDecl binding;
  binding.location = next_location(cursor);
  Cursor probe = cursor;
  if (cursor.peek() != '$' && cursor.peek() != '<') {
    std::string jitcode = probe.name("a site (name@offset), a constant or a descr");
    if (probe.accept('@')) {
      cursor = probe;
      binding.site = {std::move(jitcode), read_count(cursor, "an offset"), std::nullopt};
      if (cursor.accept('.')) binding.site->operand = read_count(cursor, "an operand's number");
    }
  }
  if (!binding.site) {
    binding.text = cursor.term();
    if (!binding.text.starts_with('$') && !binding.text.ends_with('>') &&
        !binding.text.ends_with(')')) {
      throw SyntaxError{binding.location, "expected a site, a constant or a descr here",
                        "write name@offset, or copy the operand's text from the dump"};
    }
    if (!binding.text.starts_with('$')) read_descr(binding.text, binding.location);
  }
  cursor.expect('=');
  binding.value = read_literal(cursor);
  declarations.bindings.push_back(std::move(binding));
}

void read_portal(Cursor& cursor, Declarations& declarations) {
  PortalDecl portal;
  portal.jitdriver = read_count(cursor, "a jitdriver's number");
  cursor.expect('=');
  portal.location = next_location(cursor);
  portal.jitcode = cursor.name("a jitcode's name");
  declarations.portals.push_back(std::move(portal));
}

// `.test error "..."` and `.test warning "..."`; a function may have either name too.
bool read_diagnostic_test(Cursor& cursor, TestDecl& test) {
  Cursor probe = cursor;
  const bool is_error = probe.accept_word("error");
  if (!is_error && !probe.accept_word("warning")) return false;
  probe.skip_blanks();
  if (probe.peek() != '"') return false;
  cursor = probe;
  test.outcome = is_error ? TestDecl::Outcome::error : TestDecl::Outcome::warning;
  test.text = cursor.quoted_bytes();
  return true;
}

void read_call_test(Cursor& cursor, TestDecl& test) {
  CallDecl& call = test.call;
  call.location = next_location(cursor);
  call.name = cursor.name("a jitcode's name");
  if (cursor.accept('@')) call.offset = read_count(cursor, "an offset");
  if (!cursor.accept('(')) cursor.fail_expecting("`(` and the arguments");
  std::vector<Literal>& arguments = call.arguments.emplace();
  read_sequence(cursor, ')', [&] { arguments.push_back(read_argument(cursor)); });
  if (cursor.accept("==")) {
    test.pattern = read_literal(cursor);
  } else if (cursor.accept_word("raises")) {
    test.outcome = TestDecl::Outcome::raises;
    test.pattern = read_literal(cursor);
  } else if (cursor.accept_word("traps")) {
    test.outcome = TestDecl::Outcome::traps;
    test.text = cursor.name("a kind of trap, such as null");
  } else if (!cursor.at_line_end()) {
    cursor.fail_expecting("`==`, `raises`, `traps` or the end of the line");
  }
}

void read_test(Cursor& cursor, Declarations& declarations) {
  TestDecl test;
  test.location = next_location(cursor);
  if (cursor.peek() == '"') {
    test.title = cursor.quoted_bytes();
    cursor.skip_blanks_and_lines();
  }
  const std::size_t start = cursor.position();
  if (!read_diagnostic_test(cursor, test)) read_call_test(cursor, test);
  if (test.title.empty()) {
    const std::string_view text = cursor.since(start);
    test.title = text.substr(0, text.find('\n'));
    test.title.erase(test.title.find_last_not_of(' ') + 1);
  }
  declarations.tests.push_back(std::move(test));
}

// A name that ends at a dot, since in a path a dot selects a field.
std::string read_path_name(Cursor& cursor) {
  Cursor probe = cursor;
  std::string name = probe.name("a name");
  if (cursor.peek() == '`') {
    cursor = probe;
    return name;
  }
  name.erase(std::min(name.find('.'), name.size()));
  if (name.empty()) cursor.fail_expecting("a name");
  cursor.advance(name.size());
  return name;
}

void read_expectation(Cursor& cursor, Declarations& declarations) {
  TestDecl& test = current_test(cursor, declarations);
  HeapExpectation expectation;
  expectation.location = next_location(cursor);
  const std::size_t start = cursor.position();
  expectation.root = read_path_name(cursor);
  while (cursor.peek() == '.' || cursor.peek() == '[') {
    Literal& step = expectation.steps.emplace_back();
    if (cursor.accept('.')) {
      step.form = Literal::Form::name;
      step.name = read_path_name(cursor);
    } else {
      cursor.expect('[');
      step.form = Literal::Form::integer;
      step.integer = read_count(cursor, "an index");
      cursor.expect(']');
    }
  }
  expectation.text = cursor.since(start);
  if (!cursor.accept("==")) cursor.fail_expecting("`==`");
  expectation.pattern = read_literal(cursor);
  test.heap.push_back(std::move(expectation));
}

void read_calls(Cursor& cursor, Declarations& declarations) {
  TestDecl& test = current_test(cursor, declarations);
  std::vector<CallDecl>& calls = test.calls ? *test.calls : test.calls.emplace();
  if (cursor.at_line_end()) return;
  do {
    calls.push_back(read_call(cursor));
  } while (cursor.accept(','));
}

void read_exemption(Cursor& cursor, Declarations& declarations) {
  ExemptionDecl exemption;
  exemption.location = next_location(cursor);
  exemption.jitcode = cursor.name("a jitcode's name");
  cursor.expect('@');
  exemption.first = read_count(cursor, "an offset");
  exemption.last = cursor.accept('-') ? read_count(cursor, "an offset") : exemption.first;
  exemption.reason = cursor.quoted_bytes();
  declarations.exemptions.push_back(std::move(exemption));
}

struct Directive {
  std::string_view name;
  void (*read)(Cursor&, Declarations&);
};

constexpr std::array<Directive, 13> kDirectives = {{
    {".struct", read_type<TypeDecl::Form::struct_>},
    {".class", read_type<TypeDecl::Form::class_>},
    {".array", read_type<TypeDecl::Form::array>},
    {".raw", read_type<TypeDecl::Form::raw>},
    {".object", read_object},
    {".stub", read_stub},
    {".bind", read_binding},
    {".portal", read_portal},
    {".test", read_test},
    {".given", read_given},
    {".expect", read_expectation},
    {".calls", read_calls},
    {".unreachable", read_exemption},
}};

// The reader deals with these itself.
constexpr std::array<std::string_view, 2> kStructuralDirectives = {".jitcode", ".include"};

}  // namespace

bool is_directive_name(std::string_view word) {
  return std::ranges::count(kDirectives, word, &Directive::name) +
             std::ranges::count(kStructuralDirectives, word) >
         0;
}

Literal read_argument(Cursor& cursor) {
  const Location location = next_location(cursor);
  const std::size_t start = cursor.position();
  const bool names_register = cursor.peek() == '%';
  if (!cursor.accept_word(kPendingException) && !cursor.accept_word(kCaughtException) &&
      names_register)
    read_register(cursor);
  std::string place(cursor.since(start));
  if (names_register) cursor.expect('=');
  Literal argument = read_literal(cursor);
  argument.field = std::move(place);
  argument.location = location;
  return argument;
}

void read_declaration(Cursor& cursor, Declarations& declarations) {
  const Location location = cursor.location();
  const std::size_t start = cursor.position();
  const std::string_view name = cursor.word();
  const auto* const directive = std::ranges::find(kDirectives, name, &Directive::name);
  if (directive == kDirectives.end()) {
    Spelling spelling(name);
    for (const Directive& known : kDirectives) spelling.consider(known.name);
    for (const std::string_view known : kStructuralDirectives) spelling.consider(known);
    throw SyntaxError{location, fmt::format("there is no directive `{}`", name),
                      spelling.suggestion()};
  }
  directive->read(cursor, declarations);
  cursor.expect_line_end();
  declarations.texts.push_back({location, std::string(cursor.since(start))});
}

}  // namespace jitcode
