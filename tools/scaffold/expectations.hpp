// Runs the tests of a scenario that has no expectations yet, and writes down what they did. So
// what a scenario expects never rests on the search, only on its own text.
#pragma once

#include <memory>
#include <optional>

#include <jitcode/tools/scaffold/set_up.hpp>

namespace jitcode::scaffold {

struct Expectation {
  std::vector<StepId> steps;  // each once, as first reached
  bool traps = false;
  std::string exit;  // "returns at 47"
  std::string verb;  // after the call: " == ", " raises ", " traps null" or nothing
  std::optional<Literal> pattern;
  std::string effects;  // its `.calls` and `.expect` lines
};

// The jitcodes of `program` are those of `code`, and its last tests those of `set_up`. A test that
// hits a limit, or something unbound, has none.
std::vector<std::optional<Expectation>> record_expectations(
    const std::shared_ptr<const Program>& program, const Code& code, const SetUp& set_up);

}  // namespace jitcode::scaffold
