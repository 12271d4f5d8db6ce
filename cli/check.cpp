// `jitcode check`
#include <fmt/core.h>

#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/input.hpp>
#include <jitcode/cli/output.hpp>

namespace jitcode::cli {
namespace {

// The codewriter's files have no extension, or a number; people save them as .txt.
bool is_dump_or_module(const std::filesystem::path& path) {
  const std::string extension = path.extension().native();
  return extension.find_first_not_of(".0123456789") == std::string::npos || extension == ".txt" ||
         is_module(path);
}

}  // namespace

Exit check(CommandLine& line) {
  Options options;
  add_paths(line, options);
  line.parse();

  const std::vector<std::filesystem::path> files = expand_folders(options.paths, is_dump_or_module);
  if (files.empty()) return refuse("there is no dump, .jit or .jcb file to check");
  std::size_t failed = 0;
  for (const std::filesystem::path& file : files) {
    std::optional<Bytecode> bytecode = load_input(file, options.load);
    if (!bytecode || (declares_anything(*bytecode) && !link_input(*std::move(bytecode)))) ++failed;
  }
  print_result(fmt::format("{} file{} checked, {} with errors\n", files.size(),
                           files.size() == 1 ? "" : "s", failed));
  return failed > 0 ? Exit::bad_input : Exit::success;
}

}  // namespace jitcode::cli
