// Tells a person how a run ended, if it did not return.
#pragma once

#include <string>

#include <jitcode/interp/machine.hpp>

namespace jitcode {

// One line: the result, the exception or the fault.
std::string summarize(const Cpu& cpu, const Outcome& outcome);

// The exception or fault at its source line, and the backtrace.
std::string report(const Cpu& cpu, const Outcome& outcome);

// If the result is a constant that the dump does not give, makes that the outcome.
void require_known_result(Cpu& cpu, Outcome& outcome);

}  // namespace jitcode
