#include <jitcode/cli/input.hpp>

#include <algorithm>

#include <absl/strings/ascii.h>

#include <jitcode/cli/output.hpp>

namespace jitcode::cli {

namespace fs = std::filesystem;

std::optional<Bytecode> load_input(const fs::path& path, const LoadOptions& options) {
  Loaded loaded = load_file(path, options);
  if (loaded.bytecode && loaded.bytecode->jitcodes.empty() &&
      loaded.bytecode->declarations.texts.empty()) {
    loaded.diagnostics.error(loaded.bytecode->sources, {}, "this file is empty",
                             "give a dump or a .jit file");
    loaded.bytecode.reset();
  }
  print_diagnostics(loaded.diagnostics);
  return std::move(loaded.bytecode);
}

std::shared_ptr<const Program> link_input(Bytecode bytecode) {
  Diagnostics diagnostics;
  std::shared_ptr<const Program> program = link(std::move(bytecode), diagnostics);
  print_diagnostics(diagnostics);
  return program;
}

std::vector<std::filesystem::path> inputs_of(const Bytecode& bytecode, const Options& options) {
  std::vector<std::filesystem::path> inputs = options.paths;
  for (std::uint32_t file = 0; file < bytecode.sources.size(); ++file)
    inputs.emplace_back(bytecode.sources[file].name);
  return inputs;
}

bool declares_anything(const Bytecode& bytecode) {
  for (std::uint32_t index = 0; index < bytecode.constants.size(); ++index) {
    if (bytecode.constants[index].form == Literal::Form::name) return true;
  }
  return !bytecode.declarations.texts.empty();
}

std::vector<fs::path> expand_folders(std::span<const fs::path> paths,
                                     bool (*wanted)(const fs::path&)) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    if (std::error_code unreadable; !fs::is_directory(path, unreadable)) {
      files.push_back(path);
      continue;
    }
    std::vector<std::string> found;  // strings sort much faster than paths
    for (fs::recursive_directory_iterator entry(path), end; entry != end; ++entry) {
      if (entry->path().filename().native().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file() && wanted(entry->path())) {
        found.push_back(entry->path().native());
      }
    }
    std::ranges::sort(found);
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

bool is_module(const fs::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().native());
  return extension == ".jit" || extension == ".jcb";
}

}  // namespace jitcode::cli
