// The subcommands, each in a file of its own, and the options that main.cpp parses for them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <jitcode/interp/machine.hpp>
#include <jitcode/ir/load.hpp>

namespace jitcode::cli {

// Scripts rely on these.
enum class Exit : std::uint8_t { success = 0, failure = 1, bad_input = 2, trap = 3 };

struct Options {
  std::vector<std::filesystem::path> paths;
  LoadOptions load;
  std::optional<std::uint8_t> live_size;  // if it was given

  MachineOptions machine;
  std::optional<EngineKind> engine;
  std::optional<std::int64_t> fuel;
  bool trace = false;

  std::string entry;
  std::vector<std::string> arguments;
  std::optional<std::uint32_t> at;
  std::filesystem::path output;
  bool coverage = false;
  bool json = false;

  std::vector<std::string> argument_types;  // of an RPython function
  std::size_t random = 0;                   // how many inputs to make
  std::uint64_t seed = 0;
  std::filesystem::path other_version;
};

Exit run(const Options& options);
Exit test(const Options& options);
Exit check(const Options& options);
Exit assemble(const Options& options);
Exit disassemble(const Options& options);
Exit export_rpython(const Options& options);
Exit diff(const Options& options);

}  // namespace jitcode::cli
