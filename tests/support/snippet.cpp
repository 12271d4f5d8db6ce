#include "support/snippet.hpp"

#include <stdexcept>

namespace jitcode::testing {
namespace {

std::string render_all(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics.all()) text += render(diagnostic);
  return text;
}

}  // namespace

Bytecode bytecode_of(Loaded loaded) {
  if (!loaded.bytecode) throw std::runtime_error(render_all(loaded.diagnostics));
  return *std::move(loaded.bytecode);
}

Bytecode bytecode_of(std::string text, const LoadOptions& options) {
  return bytecode_of(load_bytes("main.jit", std::move(text), options));
}

std::shared_ptr<const Program> program_of(Bytecode bytecode) {
  Diagnostics diagnostics;
  std::shared_ptr<const Program> program = link(std::move(bytecode), diagnostics);
  if (!program) throw std::runtime_error(render_all(diagnostics));
  return program;
}

std::shared_ptr<const Program> program_of(std::string text) {
  return program_of(bytecode_of(std::move(text)));
}

std::string diagnostics_of(std::string bytes) {
  return render_all(load_bytes("main.jit", std::move(bytes)).diagnostics);
}

Outcome call_main(Machine& machine, Int argument) {
  return machine.call(machine.program().jitcode_index.find("main"),
                      std::array{Value::of(argument)});
}

std::string without_offsets(std::string_view dump) {
  std::string text;
  while (!dump.empty()) {
    dump.remove_prefix(dump.find_first_not_of(" 0123456789"));
    const std::string_view line = dump.substr(0, dump.find('\n') + 1);
    text += line;
    dump.remove_prefix(line.size());
  }
  return text;
}

std::filesystem::path test_path(const std::filesystem::path& relative) {
  return JITCODE_TESTS / relative;
}

}  // namespace jitcode::testing
