// Writes a scenario for a dump: all that the dump leaves out, and tests that run it.
//
//   subject        what the text alone tells
//   pathfinder     one run, on inputs that are made up as it needs them
//   search, suite  runs that reach every op; then the fewest and plainest of them
//   set_up         their inputs, as types, bindings, objects and stubs
//   expectations   what those do when they are run as they are written
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include <jitcode/ir/bytecode.hpp>
#include <jitcode/ir/diagnostic.hpp>

namespace jitcode::scaffold {

struct Request {
  std::string entry;
  std::filesystem::path scenario;             // where it will be saved
  std::optional<std::filesystem::path> dump;  // the file to include; with none, it holds a copy
  std::uint64_t seed = 0;
  std::uint64_t effort = 1;  // how many times the usual budget the search gets
};

struct Scenario {
  std::string text;
  std::size_t tests = 0;
  std::size_t instructions = 0;  // as coverage counts them
  std::size_t covered = 0;
  std::size_t dead = 0;  // cannot run, whatever the inputs are
};

// `dump` has the entry, and declares nothing but tests. The same request gives the same text.
// Nothing after errors.
std::optional<Scenario> write_scenario(const Bytecode& dump, const Request& request,
                                       Diagnostics& diagnostics);

}  // namespace jitcode::scaffold
