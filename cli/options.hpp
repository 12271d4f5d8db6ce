// The options that several commands share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <jitcode/cli/command_line.hpp>
#include <jitcode/interp/machine.hpp>
#include <jitcode/ir/load.hpp>
#include <jitcode/tools/bridge/port.hpp>
#include <jitcode/tools/shard.hpp>

namespace jitcode::cli {

struct Options {
  std::vector<std::filesystem::path> paths;
  LoadOptions load;
  std::optional<std::uint8_t> live_size;  // if it was given

  MachineOptions machine;
  std::vector<EngineKind> engines;  // those that were named
  std::optional<std::int64_t> fuel;

  std::optional<bridge::PortOptions> port;
  Shard shard;
  std::uint32_t jobs = 1;

  std::string entry;
  std::vector<std::string> arguments;
  std::optional<std::uint32_t> at;
  std::vector<std::string> argument_types;  // of an RPython function

  [[nodiscard]] std::span<const EngineKind> engines_or(std::span<const EngineKind> others) const {
    return engines.empty() ? others : engines;
  }
};

// FILE alone, which becomes the only path.
void add_one_path(CommandLine& line, Options& options, const std::string& description);

// FILE, or PATH..., with the options for loading.
void add_file(CommandLine& line, Options& options);
void add_paths(CommandLine& line, Options& options);

// FILE [ARG...], for a command that calls a jitcode or an RPython function.
void add_call(CommandLine& line, Options& options);

void add_argument_types(CommandLine& line, Options& options);

void add_optimizations(CommandLine& line, Options& options);

// --against and --timeout.
void add_port(CommandLine& line, Options& options);

// --jobs and --shard.
void add_splitting(CommandLine& line, Options& options);

// The engine, the heap and the limits.
void add_machine_options(CommandLine& line, Options& options);

}  // namespace jitcode::cli
