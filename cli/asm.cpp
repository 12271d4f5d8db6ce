// `jitcode asm`
#include <fmt/core.h>

#include <jitcode/cli/input.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/ir/jcb.hpp>

namespace jitcode::cli {

Exit assemble(const Options& options) {
  std::optional<Bytecode> bytecode = load_input(options.paths[0], options.load);
  if (!bytecode) return Exit::bad_input;
  std::vector<std::filesystem::path> inputs = options.paths;
  for (std::uint32_t file = 0; file < bytecode->sources.size(); ++file)
    inputs.emplace_back(bytecode->sources[file].name);
  for (const std::filesystem::path& input : inputs) {
    if (std::error_code absent; std::filesystem::equivalent(input, options.output, absent)) {
      return refuse(fmt::format("`{}` is an input, and would be lost", options.output.native()),
                    "name another file with -o");
    }
  }
  const std::string bytes = write_jcb(*bytecode);
  if (declares_anything(*bytecode) && !link_input(*std::move(bytecode))) return Exit::bad_input;
  write_file(options.output, bytes);
  return Exit::success;
}

}  // namespace jitcode::cli
