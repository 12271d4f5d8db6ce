// `jitcode asm`
#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/input.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/ir/jcb.hpp>

namespace jitcode::cli {

Exit assemble(CommandLine& line) {
  Options options;
  std::filesystem::path output;
  add_file(line, options);
  line.option("-o,--output", "FILE", output, "The .jcb file to write").required();
  line.parse();

  std::optional<Bytecode> bytecode = load_input(options.paths[0], options.load);
  if (!bytecode) return Exit::bad_input;
  if (!spares_inputs(output, inputs_of(*bytecode, options))) return Exit::bad_input;
  const std::string bytes = write_jcb(*bytecode);
  if (declares_anything(*bytecode) && !link_input(*std::move(bytecode))) return Exit::bad_input;
  write_file(output, bytes);
  return Exit::success;
}

}  // namespace jitcode::cli
