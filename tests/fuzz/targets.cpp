#include "fuzz/targets.hpp"

#include <stdexcept>

#include <boost/crc.hpp>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/ir/jcb.hpp>
#include <jitcode/tools/test_runner.hpp>

namespace jitcode::testing {
namespace {

constexpr std::size_t kChecksumBytes = 4;
constexpr std::size_t kMostTests = 12;

void require(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error("it is not true that " + promise);
}

std::string render_all(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics.all()) text += render(diagnostic);
  return text;
}

Loaded load(const std::string& bytes) {
  // A made-up name must not get a file of the host read.
  if (!is_jcb(bytes) && to_text(bytes).find(".include") != std::string::npos) return {};
  Loaded loaded = load_bytes("main.jit", is_jcb(bytes) ? with_fresh_checksum(bytes) : bytes);
  require(loaded.bytecode || !render_all(loaded.diagnostics).empty(), "a refusal has a reason");
  return loaded;
}

void require_same_module(const Loaded& again, const std::string& text, const std::string& form) {
  require(again.bytecode.has_value(),
          form + " loads:\n" + render_all(again.diagnostics) + printable(text));
  require(disassemble(*again.bytecode) == text, form + " holds the module:\n" + printable(text));
}

void link_and_report(Bytecode bytecode) {
  Diagnostics diagnostics;
  const bool is_linked = link(std::move(bytecode), diagnostics) != nullptr;
  require(is_linked || !render_all(diagnostics).empty(), "a refusal has a reason");
}

// So that a bare dump runs too.
void add_call_of_last_jitcode(Bytecode& bytecode) {
  if (bytecode.jitcodes.empty()) return;
  const Jitcode& entry = bytecode.jitcodes.back();
  const PerKind<Literal> values = {{Literal{.form = Literal::Form::integer, .integer = 3},
                                    Literal{.form = Literal::Form::null},
                                    Literal{.form = Literal::Form::real, .real = 1.5}}};
  std::vector<Literal> arguments;
  for (const Kind kind : kValueKinds)
    arguments.insert(arguments.end(), entry.signature.needs[kind], values[kind]);
  if (bytecode.declarations.tests.empty())
    bytecode.declarations.tests.push_back({.call = {{}, entry.name, std::move(arguments)}});
}

}  // namespace

std::string with_fresh_checksum(std::string bytes) {
  bytes.resize(bytes.size() - kChecksumBytes);
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  for (unsigned shift = 0; shift < 32; shift += 8)
    bytes += static_cast<char>(crc.checksum() >> shift);
  return bytes;
}

void fuzz_text(const std::string& bytes) {
  if (is_jcb(bytes)) return;
  Loaded loaded = load(bytes);
  if (!loaded.bytecode) return;
  const std::string text = disassemble(*loaded.bytecode);
  require_same_module(load_bytes("main.jit", text), text, "the disassembly");
  require_same_module(load_bytes("main.jcb", write_jcb(*loaded.bytecode)), text, "the .jcb file");
  link_and_report(*std::move(loaded.bytecode));
}

void fuzz_jcb(const std::string& bytes) {
  if (!is_jcb(bytes)) return;
  Loaded loaded = load(bytes);
  if (!loaded.bytecode) return;
  require_same_module(load_bytes("main.jcb", write_jcb(*loaded.bytecode)),
                      disassemble(*loaded.bytecode), "the .jcb file");
  link_and_report(*std::move(loaded.bytecode));
}

void fuzz_run(const std::string& bytes) {
  Loaded loaded = load(bytes);
  if (!loaded.bytecode) return;
  add_call_of_last_jitcode(*loaded.bytecode);
  if (loaded.bytecode->declarations.tests.size() > kMostTests) return;
  TestOptions options;
  options.machine.fuel = 500;
  options.machine.max_depth = 50;
  options.machine.heap = {.max_bytes = 1 << 18, .nursery_bytes = 256};
  run_tests("main.jit", std::move(loaded), options);
}

}  // namespace jitcode::testing
