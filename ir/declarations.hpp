// What a module's directives say, as written. The linker gives the names their meaning.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <jitcode/ir/literal.hpp>

namespace jitcode {

struct MemberDecl {
  enum class Form : std::uint8_t {
    field,       // side: i64
    slot,        // slot area: i64 = square_area
    assignment,  // area = square_area
  };

  Form form = Form::field;
  Location location;
  std::string name;
  std::string scalar;
  std::uint32_t count = 1;  // more in a raw struct's `pad: u8[16]`
  std::optional<Literal> value;
};

struct TypeDecl {
  enum class Form : std::uint8_t { struct_, class_, array, raw };

  Form form = Form::struct_;
  Location location;
  std::string name;
  std::string base;
  std::vector<MemberDecl> members;  // of an array of scalars: one, with no name
};

struct ObjectDecl {
  Location location;
  std::string name;
  Literal value;
};

// `name(arguments)`, as a test makes it or as a stub or `.calls` matches it.
struct CallDecl {
  Location location;
  std::string name;
  std::optional<std::vector<Literal>> arguments;
  std::optional<std::uint32_t> offset;  // for a test that starts in the middle
};

struct StubDecl {
  struct Outcome {
    bool raises = false;
    std::optional<Literal> value;
  };

  CallDecl call;
  std::vector<Outcome> outcomes;      // of one call after another; the last is that of all the rest
  std::optional<std::uint32_t> test;  // for `.given`, the test that it holds in
};

// `name@26.0`
struct SiteDecl {
  std::string jitcode;
  std::uint32_t offset = 0;
  std::optional<std::uint32_t> operand;
};

struct BindingDecl {
  Location location;
  std::optional<SiteDecl> site;
  std::string text;  // if there is no site: a descr, or a constant with its `$`
  Literal value;
};

struct PortalDecl {
  Location location;
  std::int64_t jitdriver = 0;
  std::string jitcode;
};

// `.expect frame.stack[0] == 3`
struct HeapExpectation {
  Location location;
  std::string text;  // of the path
  std::string root;
  std::vector<Literal> steps;  // names of fields, and integer indexes
  Literal pattern;
};

struct TestDecl {
  enum class Outcome : std::uint8_t { returns, raises, traps, error, warning };

  Location location;
  std::string title;
  CallDecl call;
  Outcome outcome = Outcome::returns;
  std::optional<Literal> pattern;  // for `returns` and `raises`
  std::string text;                // the kind of trap, or a part of the diagnostic
  std::vector<HeapExpectation> heap;
  std::optional<std::vector<CallDecl>> calls;

  [[nodiscard]] bool expects_diagnostic() const { return outcome >= Outcome::error; }
};

// `.unreachable name@119-132 "why"`
struct ExemptionDecl {
  Location location;
  std::string jitcode;
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  std::string reason;
};

struct Declarations {
  struct Text {
    Location location;
    std::string text;
  };

  std::vector<TypeDecl> types;
  std::vector<ObjectDecl> objects;
  std::vector<StubDecl> stubs;
  std::vector<BindingDecl> bindings;
  std::vector<PortalDecl> portals;
  std::vector<TestDecl> tests;
  std::vector<ExemptionDecl> exemptions;

  // All of the above in order and as written, which is how a .jcb file and `dis` carry them.
  std::vector<Text> texts;
};

// With its dot.
bool is_directive_name(std::string_view word);

// In the Literal::field of an argument, where otherwise a register's name may be.
inline constexpr std::string_view kPendingException = "raise";
inline constexpr std::string_view kCaughtException = "%exception";

// An argument of a run: `VALUE`, `%i3 = VALUE`, `%exception = VALUE` or `raise VALUE`.
Literal read_argument(Cursor& cursor);

// Reads the directive whose dot is at the cursor, up to the end of its last line.
void read_declaration(Cursor& cursor, Declarations& declarations);

}  // namespace jitcode
