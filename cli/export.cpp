// `jitcode export`
#include <fmt/core.h>

#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/cli/rpython_input.hpp>

namespace jitcode::cli {

Exit export_rpython(CommandLine& line) {
  Options options;
  std::filesystem::path output;
  add_one_path(line, options, "PROG.py[:FUNC]; FUNC defaults to main, and its arguments to ints");
  line.option("-o,--output", "FILE", output, "The .jit file to write; - for standard output")
      .required();
  add_argument_types(line, options);
  line.parse();

  if (!names_rpython(options)) {
    return refuse(fmt::format("`{}` is no RPython program", options.paths[0].native()),
                  "name one as prog.py, or prog.py:function");
  }
  const std::optional<bridge::RPythonProgram> program = read_rpython_program(options);
  if (!program || !spares_inputs(output, std::array{program->file})) return Exit::bad_input;
  bridge::Python python;
  const bridge::Export exported = export_program(python, *program);
  if (!spares_inputs(output, exported.sources) || !load_export(*program, exported))
    return Exit::bad_input;
  write_file(output, exported.text);
  return Exit::success;
}

}  // namespace jitcode::cli
