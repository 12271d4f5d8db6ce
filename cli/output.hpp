// Where a command's text and files go. A failed write throws std::system_error.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include <jitcode/cli/command_line.hpp>
#include <jitcode/ir/diagnostic.hpp>

namespace jitcode::cli {

// Results go to standard output, and all else to standard error.
void print_result(std::string_view text);
void print_message(std::string_view text);
void print_diagnostics(const Diagnostics& diagnostics);

// What the running program prints: byte for byte, except that a terminal gets only text.
void print_program_output(std::string_view bytes);

// For what is wrong with the command itself.
Exit refuse(std::string message, std::string note = {});

// False, with a message, if writing `output` would replace one of `inputs`.
bool spares_inputs(const std::filesystem::path& output,
                   std::span<const std::filesystem::path> inputs);

// The file appears whole or not at all. "-" is standard output.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace jitcode::cli
