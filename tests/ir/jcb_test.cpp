#include <random>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/ir/jcb.hpp>
#include <jitcode/tools/test_runner.hpp>

#include "fuzz/targets.hpp"
#include "support/catch.hpp"
#include "support/snippet.hpp"

namespace jitcode::testing {
namespace {

Bytecode sample() { return bytecode_of(load_file(test_path("ir/stored/sample.jit"))); }

TEST_CASE("a .jcb file holds the whole module") {
  const std::string bytes = write_jcb(sample());
  const Bytecode loaded = bytecode_of(bytes);
  CHECK(disassemble(loaded) == disassemble(sample()));
  CHECK(write_jcb(loaded) == bytes);
}

// Each format version has a file here, which is never made again.
TEST_CASE("stored .jcb files still open, whole") {
  for (std::uint32_t version = 1; version <= kJcbVersion; ++version) {
    const std::filesystem::path path =
        test_path("ir/stored/version" + std::to_string(version) + ".jcb");
    CHECK(disassemble(bytecode_of(load_file(path))) == disassemble(sample()));
  }
}

TEST_CASE("a .jcb file that is cut short or changed is refused") {
  const std::string bytes = write_jcb(sample());
  for (std::size_t at = 4; at < bytes.size(); at += 7) {
    std::string changed = bytes;
    changed[at] ^= 0x10;
    CHECK_FALSE(load_bytes("cut.jcb", bytes.substr(0, at)).bytecode);
    CHECK_FALSE(load_bytes("changed.jcb", changed).bytecode);
  }
}

TEST_CASE("a .jcb file of a later version says so") {
  std::string bytes = write_jcb(sample());
  bytes[8] = static_cast<char>(kJcbVersion + 1);
  CHECK(diagnostics_of(bytes).find("use a newer jitcode") != std::string::npos);
}

TEST_CASE("a .jcb file is verified on load") {
  Bytecode bytecode = bytecode_of(".jitcode main(%i0)\nint_return %i0\n");
  bytecode.jitcodes[0].code[1] = 1;
  CHECK(diagnostics_of(write_jcb(bytecode)).find("%i1 can be read before it is set") !=
        std::string::npos);
}

// The sanitizers are the other half of this test.
TEST_CASE("a changed module is refused, or else runs like any other") {
  const bool as_text = GENERATE(false, true);
  const std::string original = as_text ? sample().sources[0].text : write_jcb(sample());
  std::mt19937 random(2027);
  TestOptions options;
  options.machine.fuel = 1000;
  options.machine.heap = {.max_bytes = 1 << 20, .nursery_bytes = 256};
  std::size_t loaded_count = 0;
  constexpr std::size_t kTries = 3000;
  for (std::size_t attempt = 0; attempt < kTries; ++attempt) {
    std::string bytes = original;
    char& byte = bytes[9 + (random() % (bytes.size() - 13))];
    byte = random() % 2 == 0 ? static_cast<char>(byte + 1) : bytes[random() % bytes.size()];
    Loaded loaded = load_bytes("changed", as_text ? bytes : with_fresh_checksum(bytes));
    CHECK(loaded.bytecode.has_value() != loaded.diagnostics.failed());
    if (!loaded.bytecode) continue;
    ++loaded_count;
    run_tests("changed", std::move(loaded), options);
  }
  CHECK(loaded_count > kTries / 10);
  CHECK(loaded_count < kTries);
}

}  // namespace
}  // namespace jitcode::testing
