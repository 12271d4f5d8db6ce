// Properties of generated programs, and the inputs that libFuzzer once found.
#include <thread>

#include <jitcode/tools/fuzz/examiner.hpp>
#include <jitcode/tools/fuzz/generator.hpp>

#include "fuzz/targets.hpp"
#include "support/catch.hpp"
#include "support/snippet.hpp"

namespace jitcode::testing {
namespace {

TEST_CASE("a generated program goes from text to bytecode to the same text") {
  for (std::uint64_t number = 0; number < 300; ++number) {
    const std::string text = fuzz::generate_program(1, number);
    CAPTURE(text);
    REQUIRE(load_bytes("main.jit", text).bytecode.has_value());
    REQUIRE_NOTHROW(fuzz_text(text));
  }
}

TEST_CASE("machines on several threads share a program", "[threads]") {
  for (std::uint64_t number = 0; number < 40; ++number) {
    const auto program = program_of(fuzz::generate_program(2, number));
    std::array<bridge::Verdict, 4> verdicts{};
    std::vector<std::thread> threads;
    threads.reserve(verdicts.size());
    for (bridge::Verdict& verdict : verdicts) {
      threads.emplace_back([&, turn = number + threads.size()] {
        fuzz::Reach reach;
        verdict = cross_check(program, fuzz::inputs_of(*program), {.fuel = 20'000},
                              fuzz::settings_for_turn(turn), reach)
                      .verdict;
      });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(std::ranges::count(verdicts, bridge::Verdict::differed) == 0);
  }
}

TEST_CASE("what libFuzzer once found does no harm") {
  for (const auto& file : std::filesystem::directory_iterator(test_path("fuzz/findings"))) {
    CAPTURE(file.path());
    for (const auto target : {fuzz_text, fuzz_jcb, fuzz_run})
      CHECK_NOTHROW(target(read_file(file.path()).value()));
  }
}

}  // namespace
}  // namespace jitcode::testing
