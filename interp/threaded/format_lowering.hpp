// Shows what the default engine makes of a jitcode.
#pragma once

#include <string>

#include <jitcode/interp/optimization.hpp>
#include <jitcode/runtime/cpu.hpp>

namespace jitcode::threaded {

// The routine after each pass that changed it, and then its steps with their handlers.
std::string format_lowering(Cpu& cpu, std::uint32_t jitcode, Optimizations optimizations);

}  // namespace jitcode::threaded
