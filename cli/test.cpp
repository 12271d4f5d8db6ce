// `jitcode test`
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/input.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/tools/test_runner.hpp>

namespace jitcode::cli {
namespace {

void print_json(const TestCounts& counts, const Coverage* coverage) {
  nlohmann::ordered_json summary = {{"passed", counts.passed}, {"failed", counts.failed}};
  if (counts.skipped > 0) summary["skipped"] = counts.skipped;
  if (coverage != nullptr) {
    summary["covered"] = coverage->totals().covered;
    summary["instructions"] = coverage->totals().instructions;
  }
  print_result(summary.dump() + '\n');
}

void print_summary(const TestCounts& counts, const Coverage* coverage) {
  if (coverage != nullptr) print_result(coverage->report());
  print_result(fmt::format("{} passed, {} failed{}\n", counts.passed, counts.failed,
                           counts.skipped > 0 ? fmt::format(", {} skipped", counts.skipped) : ""));
}

}  // namespace

Exit test(CommandLine& line) {
  Options options;
  bool wants_coverage = false;
  bool json = false;
  bool trace = false;
  add_paths(line, options);
  line.flag("--coverage", wants_coverage, "Show which ops did not run");
  line.flag("--json", json, "Print only the counts, as JSON");
  line.flag("--trace", trace, "Show each op as it runs, on the switch engine");
  add_machine_options(line, options);
  line.parse();

  Coverage coverage;
  TestOptions test_options = {.load = options.load,
                              .machine = options.machine,
                              .coverage = wants_coverage ? &coverage : nullptr,
                              .trace = trace};
  test_options.machine.fuel = options.fuel.value_or(limits::kDefaultTestFuel);
  if (!options.engines.empty()) test_options.engines = options.engines;

  TestRunner runner(test_options, json ? print_message : print_result);
  for (const std::filesystem::path& file : expand_folders(options.paths, is_module))
    runner.run(file);

  const TestCounts& counts = runner.counts();
  (json ? print_json : print_summary)(counts, test_options.coverage);
  if (counts.passed + counts.failed + counts.skipped == 0) {
    return refuse("there is no test to run",
                  "add a line such as `.test main(1) == 2` to a .jit file");
  }
  if (counts.has_bad_input) return Exit::bad_input;
  return counts.failed > 0 ? Exit::failure : Exit::success;
}

}  // namespace jitcode::cli
