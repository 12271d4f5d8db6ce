// Runs one `.test` on one machine, and compares what happened with what the test expects.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <jitcode/interp/machine.hpp>

namespace jitcode {

struct TestFailure {
  Location location;
  std::string subject;  // what differs, such as "result" or "call 2"
  std::string expected;
  std::string actual;
  std::string details;  // the report of a trap or exception that was not expected
};

// Resets the machine first.
std::optional<TestFailure> check_test(Machine& machine, std::uint32_t test);

}  // namespace jitcode
