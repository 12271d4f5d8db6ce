// `jitcode export`
#include <fmt/core.h>

#include <jitcode/cli/output.hpp>
#include <jitcode/cli/rpython_input.hpp>

namespace jitcode::cli {

Exit export_rpython(const Options& options) {
  if (!names_rpython(options)) {
    return refuse(fmt::format("`{}` is no RPython program", options.paths[0].native()),
                  "name one as prog.py, or prog.py:function");
  }
  const std::optional<bridge::RPythonProgram> program = read_rpython_program(options);
  if (!program || !spares_inputs(options.output, std::array{program->file})) return Exit::bad_input;
  bridge::Python python;
  const bridge::Export exported = export_program(python, *program);
  if (!spares_inputs(options.output, exported.sources) || !load_export(*program, exported))
    return Exit::bad_input;
  write_file(options.output, exported.text);
  return Exit::success;
}

}  // namespace jitcode::cli
