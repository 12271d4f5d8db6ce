// Where a command's text and files go. A failed write throws std::system_error.
#pragma once

#include <filesystem>
#include <string_view>

#include <jitcode/cli/commands.hpp>

namespace jitcode::cli {

// Results go to standard output, and all else to standard error.
void print_result(std::string_view text);
void print_message(std::string_view text);
void print_diagnostics(const Diagnostics& diagnostics);

// For what is wrong with the command itself.
Exit refuse(std::string message, std::string note = {});

// The file appears whole or not at all. "-" is standard output.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace jitcode::cli
