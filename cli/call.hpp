// The call that a command line asks for. Each of these prints what is wrong, and then gives
// nothing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <jitcode/cli/options.hpp>

namespace jitcode::cli {

// `--entry`, else `main`, else the only jitcode. This one prints nothing.
std::optional<std::string> find_entry(const Bytecode& bytecode, const Options& options);

std::optional<std::string> require_entry(const Bytecode& bytecode, const Options& options);

// Each argument is a line of a file of its own, so that an error can point into it.
// Where --arg-types wants a float, an int becomes one.
std::optional<std::vector<Literal>> read_arguments(Sources& sources, const Options& options);

// The entry, with the arguments.
std::optional<CallDecl> read_call(Bytecode& bytecode, const Options& options);

// Makes it a test with no expectation, and gives that test's number.
std::uint32_t add_call(Bytecode& bytecode, CallDecl call);

struct LinkedCall {
  std::shared_ptr<const Program> program;
  std::uint32_t test;
};

// All of the above, for FILE or its export.
std::optional<LinkedCall> link_call(const Options& options);

// Prints how a call that did not return has ended, and gives the status for that.
Exit report_ending(const Cpu& cpu, const Outcome& outcome);

}  // namespace jitcode::cli
