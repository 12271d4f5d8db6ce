// Real dumps, from the folder that JITCODE_CORPUS names. They are not part of the project.
#include <cstdlib>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/ir/jcb.hpp>
#include <jitcode/tools/report.hpp>

#include "support/catch.hpp"
#include "support/snippet.hpp"

namespace jitcode::testing {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> corpus() {
  const char* const folder = std::getenv("JITCODE_CORPUS");
  REQUIRE(folder != nullptr);
  std::vector<fs::path> dumps;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) dumps.push_back(entry.path());
  }
  REQUIRE_FALSE(dumps.empty());
  return dumps;
}

TEST_CASE("each dump comes back line for line from its bytecode, with its offsets stripped",
          "[.corpus]") {
  for (const fs::path& path : corpus()) {
    CAPTURE(path);
    const std::string dump = *read_file(path);
    LoadOptions options;
    options.live_size = bytecode_of(load_bytes(path, dump)).jitcodes[0].live_size;
    const Bytecode stripped = bytecode_of(load_bytes(path, without_offsets(dump), options));
    REQUIRE(disassemble(bytecode_of(write_jcb(stripped))) == dump);
  }
}

// Most stop early for want of bindings, but all of each is linked and lowered.
TEST_CASE("each dump links, and ends the same way on every engine", "[.corpus]") {
  for (const fs::path& path : corpus()) {
    CAPTURE(path);
    const auto program = program_of(bytecode_of(load_file(path)));
    std::vector<Value> arguments;
    for (const Kind kind : kValueKinds)
      arguments.insert(arguments.end(), program->bytecode.jitcodes[0].signature.needs[kind],
                       {kind, 0});
    std::vector<std::string> endings;
    for (const EngineKind& engine : kEngines) {
      Machine machine(program, {.engine = engine, .heap = {1 << 20, 4096}, .fuel = 1000});
      const Outcome outcome = machine.call(0, arguments);
      if (outcome.status == Outcome::Status::stopped && is_limit(outcome.fault.trap)) continue;
      endings.push_back(outcome.status == Outcome::Status::returned
                            ? summarize(machine.cpu(), outcome)
                            : report(machine.cpu(), outcome));
      REQUIRE(endings.back() == endings.front());
    }
  }
}

}  // namespace
}  // namespace jitcode::testing
