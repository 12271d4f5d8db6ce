#include <jitcode/tools/op_reference.hpp>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <jitcode/ir/disassembler.hpp>

namespace jitcode {
namespace {

constexpr std::string_view kIntroduction = R"(# Ops

`jitcode ops` prints this page from the op table, `ir/ops.def`.

A meaning calls the operands a, b, c and so on, in order. A comparison gives 0 or 1. An op that is
described as a hint to the JIT does nothing here, and its operands need no binding.
[Traps and limits](limits.md) explains the traps; besides those listed, an op can stop at a limit
or at something [unbound](dumps.md). "PyPy" gives the releases whose codewriter has the op, of 4.0
to 7.3.23; it is blank for all of them. "No." is the opcode in [bytecode](bytecode.md).
)";

std::string heading(std::string_view title) {
  return fmt::format("\n## {}\n\n| No. | Op | Meaning | Traps | PyPy |\n|--:|---|---|---|---|\n",
                     title);
}

std::string row(Op op, const char* traps, const char* versions, const char* meaning) {
  return fmt::format(
      "| {} | `{}` | {} | {} | {} |\n", static_cast<int>(op), format_usage(op),
      absl::StrReplaceAll(meaning, {{"|", "\\|"}, {"*", "\\*"}, {"<", "&lt;"}, {"~", "\\~"}}),
      absl::StrReplaceAll(traps, {{" ", ", "}}), versions);
}

}  // namespace

std::string op_reference() {
  std::string text(kIntroduction);
#define JITCODE_OP_GROUP(title) text += heading(title);
#define JITCODE_OP(number, name, signature, traits, traps, versions, meaning) \
  text += row(Op::name, traps, versions, meaning);
#include <jitcode/ir/ops.def>
  return text;
}

}  // namespace jitcode
