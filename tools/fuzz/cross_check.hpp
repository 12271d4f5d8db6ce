// Runs inputs on the reference engine, and then on others and with other collector settings. All
// must give the same result or exception or trap, backtrace, calls of stubs, output and final heap.
#pragma once

#include <span>
#include <vector>

#include <jitcode/tools/bridge/oracle.hpp>
#include <jitcode/tools/fuzz/reach.hpp>
#include <jitcode/tools/fuzz/settings.hpp>

namespace jitcode::fuzz {

// A run on which the reference hits one of its `limits` is left out. The others get far more room,
// so for them a limit is a mismatch.
bridge::Comparison cross_check(const std::shared_ptr<const Program>& program,
                               std::span<const bridge::Input> inputs, const MachineOptions& limits,
                               std::span<const Setting> settings, Reach& reach);

}  // namespace jitcode::fuzz
