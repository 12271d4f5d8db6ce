// Text to bytecode or a program, for tests that expect no errors on the way.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include <jitcode/interp/machine.hpp>
#include <jitcode/ir/load.hpp>

namespace jitcode::testing {

// These throw, with the diagnostics, if there are errors.
Bytecode bytecode_of(Loaded loaded);
Bytecode bytecode_of(std::string text, const LoadOptions& options = {});
std::shared_ptr<const Program> program_of(Bytecode bytecode);
std::shared_ptr<const Program> program_of(std::string text);

// All that loading `bytes` reports, as it would be printed.
std::string diagnostics_of(std::string bytes);

// Calls `main` with one int.
Outcome call_main(Machine& machine, Int argument);

std::string without_offsets(std::string_view dump);

// A path under tests/.
std::filesystem::path test_path(const std::filesystem::path& relative);

}  // namespace jitcode::testing
