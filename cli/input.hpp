// The files that a command was given.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <jitcode/cli/options.hpp>

namespace jitcode::cli {

// Each of these prints its diagnostics, and gives nothing after an error.
std::optional<Bytecode> load_input(const std::filesystem::path& path, const LoadOptions& options);
std::shared_ptr<const Program> link_input(Bytecode bytecode);

// The files that a module was read from.
std::vector<std::filesystem::path> inputs_of(const Bytecode& bytecode, const Options& options);

// Whether the linker could find fault with it. A bare dump declares nothing that could be wrong.
bool declares_anything(const Bytecode& bytecode);

// `paths`, with each folder replaced by the files under it that `wanted` accepts, in order.
std::vector<std::filesystem::path> expand_folders(std::span<const std::filesystem::path> paths,
                                                  bool (*wanted)(const std::filesystem::path&));

// A .jit or .jcb file.
bool is_module(const std::filesystem::path& path);

}  // namespace jitcode::cli
