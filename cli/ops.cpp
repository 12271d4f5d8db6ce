// `jitcode ops`
#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/tools/op_reference.hpp>

namespace jitcode::cli {

Exit list_ops(CommandLine& line) {
  line.parse();
  print_result(op_reference());
  return Exit::success;
}

}  // namespace jitcode::cli
