// Text to bytecode and back, and text as people save it.
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/ir/lltype.hpp>

#include "support/catch.hpp"
#include "support/snippet.hpp"

namespace jitcode::testing {
namespace {

// The offsets were counted by hand from the sizes in RPython's assembler.py.
constexpr const char* kDump =
    "   0  int_add %i0, $1000 -> %i1\n"
    "   4  -live- %i0, %i1, %r0\n"
    "   7  switch %i1, <SwitchDictDescr -1:L1, 7:L2>\n"
    "  11  residual_call_ir_r %i0, <IndirectCallTargets>, I[%i1, $'>'], R[%r0], <CallDescr(iir) "
    "EF=5> -> %r0\n"
    "  21  -live- %r0\n"
    "  24  catch_exception L3\n"
    "  27  ref_return %r0\n"
    "  29  ---\n"
    "  29  L1:\n"
    "  29  L2:\n"
    "  29  setfield_gc_r %r0, $<* struct rpy_string>, FieldDescr<a.B.inst_c>\n"
    "  34  goto L2\n"
    "  37  ---\n"
    "  37  L3:\n"
    "  37  last_exc_value -> %r0\n"
    "  39  raise %r0\n";

std::string utf16(std::string_view ascii, bool little_endian) {
  std::string bytes = little_endian ? "\xFF\xFE" : "\xFE\xFF";
  for (const char character : ascii)
    bytes += little_endian ? std::string{character, '\0'} : std::string{'\0', character};
  return bytes;
}

std::string repeated(std::string_view line, std::size_t count) {
  std::string text;
  for (std::size_t index = 0; index < count; ++index)
    text += fmt::format(fmt::runtime(line), index + 1000);
  return text;
}

bool has(const std::string& text, std::string_view part) {
  UNSCOPED_INFO(text);
  return text.find(part) != std::string::npos;
}

TEST_CASE("a dump comes back line for line, with or without its offsets") {
  CHECK(disassemble(bytecode_of(kDump)) == kDump);
  CHECK(disassemble(bytecode_of(without_offsets(kDump))) == kDump);
}

TEST_CASE("instructions have RPython's sizes") {
  const Bytecode bytecode = bytecode_of("L1:\nint_add %i3, $1 -> %i2\n-live- %i3\ngoto L1\n");
  const auto number = [](Op op) { return static_cast<std::uint8_t>(op); };
  CHECK(bytecode.jitcodes[0].code == std::vector<std::uint8_t>{number(Op::int_add), 3,
                                                               kConstantByte, 2, number(Op::live),
                                                               0, 0, number(Op::goto_), 0, 0});
}

TEST_CASE("the size of -live- comes from the offset column, else from the option") {
  const std::string old_dump = "   0  -live- %i0\n   0  int_return %i0\n";
  const std::string new_dump = "   0  -live- %i0\n   3  int_return %i0\n";
  LoadOptions old_pypy;
  old_pypy.live_size = 0;
  CHECK(disassemble(bytecode_of(old_dump)) == old_dump);
  CHECK(disassemble(bytecode_of(new_dump, old_pypy)) == new_dump);
  CHECK(disassemble(bytecode_of(without_offsets(old_dump))) == new_dump);
  CHECK(disassemble(bytecode_of(without_offsets(old_dump), old_pypy)) == old_dump);
  CHECK(disassemble(bytecode_of(old_dump), 3) == new_dump);
}

TEST_CASE("a wrong offset is reported where it is") {
  CHECK(diagnostics_of(absl::StrReplaceAll(kDump, {{"  24  catch", "  25  catch"}})) ==
        "main.jit:6:3: error: the offset column says 25, but this line is at offset 24\n"
        "  25  catch_exception L3\n"
        "  ^\n"
        "note: a line above is missing, wrapped or changed; after an edit, delete the offset "
        "column\n");
  // This one alone would suggest that -live- takes no bytes.
  CHECK(has(diagnostics_of(absl::StrReplaceAll(kDump, {{"   7  switch", "   4  switch"}})),
            "main.jit:3:4: error"));
  CHECK(has(diagnostics_of(absl::StrReplaceAll(kDump, {{"  37  L3", "  36  L3"}})),
            "main.jit:14:3: error"));
}

TEST_CASE("a bare -live- is computed, and sorted as the codewriter sorts") {
  CHECK(disassemble(bytecode_of("-live-\nint_add %i2, %i10 -> %i0\n-live-\nint_return %i0\n")) ==
        "   0  -live- %i10, %i2\n   3  int_add %i2, %i10 -> %i0\n   7  -live- %i0\n  10  "
        "int_return %i0\n");
}

TEST_CASE("a file reads the same however it was saved or pasted") {
  const std::string dump = kDump;
  const std::string saved = GENERATE_COPY(
      absl::StrReplaceAll(dump, {{"\n", "\r\n"}}), absl::StrReplaceAll(dump, {{"\n", "\r"}}),
      absl::StrReplaceAll(dump, {{"\n", " \t\n\n"}}), absl::StrReplaceAll(dump, {{"  ", "\t"}}),
      absl::StrReplaceAll(dump, {{" ", "\u00A0"}}), "\xEF\xBB\xBF" + dump,
      "```text\n" + dump + "```\n", dump.substr(3, dump.size() - 4), dump + "\x1A",
      absl::StrReplaceAll(dump, {{"live", "\x1B[01;31m\x1B[Klive\x1B[m"}}), "# caf\xE9\n" + dump);
  CHECK(disassemble(bytecode_of(saved)) == dump);
}

TEST_CASE("a damaged dump is refused with the cause") {
  const std::string dump = kDump;
  CHECK(has(diagnostics_of(utf16(dump, true)), "UTF-16"));
  CHECK(has(diagnostics_of(utf16(dump, false).substr(2)), "UTF-16"));
  CHECK(has(diagnostics_of(dump.substr(dump.find("   4"))), "cut short"));
  for (std::size_t at = 8; at < dump.size() - 1; ++at) {
    CAPTURE(at);
    const std::string cut = diagnostics_of(dump.substr(0, at));
    CHECK(cut.find("cut") != std::string::npos);
    // A break between two lines, or in the blanks before an offset, does no harm.
    const std::string wrapped = diagnostics_of(dump.substr(0, at) + "\n" + dump.substr(at));
    if (!wrapped.empty()) CHECK(has(wrapped, "wrapped"));
  }
}

constexpr const char* kLog = R"(============ test session starts ============
test_basic.py [rtyper] -=- specialized 4 blocks -=-
[jitcodewriter:info] making JitCodes...
f:
   0  inline_call_ir_i <JitCode 'A.<g>'>, I[%i0], R[] -> %i0
   7  int_return %i0

A.<g>:
   0  int_neg %i0 -> %i0
a warning that came in between
   3  int_return %i0

[jitcodewriter] compute_bitstrings:
	bh: int_neg [40] -> -40
i2 = int_neg(i0)
.[rtyper] -=- specialized 4 blocks -=-
.f:
   0  void_return

..
 3 tests deselected by '-k basic'
5 passed in 0.95 seconds
)";

TEST_CASE("the jitcodes in a log load, and none of their lines can get lost") {
  const std::string jitcodes =
      ".jitcode f dump\n   0  inline_call_ir_i <JitCode 'A.<g>'>, I[%i0], R[] -> %i0\n   7  "
      "int_return %i0\n\n"
      ".jitcode `A.<g>` dump\n   0  int_neg %i0 -> %i0\n   3  int_return %i0\n\n"
      ".jitcode f.2 dump\n   0  void_return\n";
  CHECK(disassemble(bytecode_of(kLog)) == jitcodes);
  CHECK(disassemble(bytecode_of(absl::StrReplaceAll(kLog, {{"\n", "\r\n\r\n"}}))) == jitcodes);
  Machine machine(program_of(kLog));
  CHECK(machine.call(0, std::array{Value::of(Int{4})}).value == Value::of(Int{-4}));

  CHECK(has(diagnostics_of(absl::StrReplaceAll(kLog, {{"0  int_neg", "0  int_nag"}})),
            "did you mean `int_neg`?"));
  CHECK(has(diagnostics_of(absl::StrReplaceAll(
                kLog, {{"a warning that came in between", "int_neg %i0 -> %i0"}})),
            "offset column"));
  CHECK(has(
      diagnostics_of(absl::StrReplaceAll(kLog, {{"   3  int_return", "garbled   3  int_return"}})),
      "cut short"));
}

TEST_CASE("with no offsets, names are told from labels by the flow") {
  CHECK(
      bytecode_of("f:\ngoto done\n---\ndone:\nvoid_return\n\ng:\nvoid_return\n").jitcodes.size() ==
      2);
  CHECK(bytecode_of("start:\ngoto_if_not %i0, other\nvoid_return\nother:\nvoid_return\n")
            .jitcodes[0]
            .name == "main");
}

TEST_CASE("blanks inside quotes are kept") {
  CHECK(bytecode_of("ref_return\t$\"\\\"\t\u00A0\"\n").constants[0].text == U"\"\t\xC2\xA0");
}

TEST_CASE("a module comes back as text that gives the same module") {
  const std::string text = disassemble(bytecode_of(
      ".class A { x: i64,\n  slot f }\n.test main(1) == 1\n.jitcode main(%i0)\nint_return %i0\n"
      ".stub `<lambda>`:\nvoid_return\n"));
  CHECK(text ==
        ".class A { x: i64,\n  slot f }\n.test main(1) == 1\n\n.jitcode main(%i0)\n   0  "
        "int_return %i0\n\n"
        ".stub `<lambda>`:\n   0  void_return\n");
  CHECK(disassemble(bytecode_of(text)) == text);
}

TEST_CASE(
    "constants that a dump may hide, or RPython writes in a byte, do not count to the limit") {
  std::string text = repeated("ref_guard_value $<* struct S{}>\n", 300);
  for (int value = -128; value < 128; ++value)
    text += fmt::format("int_copy ${} -> %i255\n", value);
  CHECK(diagnostics_of(text + "int_return %i255\n").empty());

  CHECK(diagnostics_of(repeated("int_copy ${} -> %i0\n", 255) + "int_return %i0\n").empty());
  CHECK(has(diagnostics_of(repeated("int_copy ${} -> %i0\n", 256) + "int_return %i0\n"),
            "the limit is 256 together"));
}

TEST_CASE("a diagnostic shows control characters as text, and counts columns in characters") {
  CHECK(diagnostics_of("ref_copy $\"\u00E9\x1B[2J\", ?\n") ==
        "main.jit:1:20: error: this is no operand\n"
        "ref_copy $\"\u00E9\\x1b[2J\", ?\n"
        "                      ^\n"
        "note: write a register (%i0), a constant ($1), a list (I[...]), a label or a descr\n");
  CHECK(has(diagnostics_of(std::string("\x7F"
                                       "ELF\0\0",
                                       6)),
            "this is not text"));
}

TEST_CASE("floats print as Python's repr does") {
  const auto [value, repr] =
      GENERATE(table<double, std::string>({{0.0, "0.0"},
                                           {-0.0, "-0.0"},
                                           {0.1, "0.1"},
                                           {100.0, "100.0"},
                                           {1e15, "1000000000000000.0"},
                                           {1e16, "1e+16"},
                                           {1.5e300, "1.5e+300"},
                                           {0.0001, "0.0001"},
                                           {0.00001, "1e-05"},
                                           {5e-324, "5e-324"},
                                           {123456789012345680.0, "1.2345678901234568e+17"},
                                           {-HUGE_VAL, "-inf"},
                                           {-std::nan(""), "nan"}}));
  CHECK(format_float(value) == repr);
}

TEST_CASE("an lltype's repr gives its item or members") {
  CHECK(parse_low_level_type("<GcArray of Char >").name == "Char");
  CHECK(parse_low_level_type("<GcArray of * GcStruct S { x, y } >").name == "ref");
  CHECK(parse_low_level_type("<GcArray of * GCREF (gcopaque) >").name == "ref");
  CHECK(parse_low_level_type("<Array of * Func ( Signed ) -> Void {'nolength': True} >").name ==
        "i64");
  const LowLevelType entries =
      parse_low_level_type("<GcArray of entry { key: * GcStruct S { x, y }, flag: Bool } >");
  REQUIRE(std::size(entries.members) == 2);
  CHECK(entries.members[0].scalar == "ref");
  CHECK(entries.members[1].name == "flag");
}

}  // namespace
}  // namespace jitcode::testing
