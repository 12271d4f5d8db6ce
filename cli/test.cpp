// `jitcode test`
#include <deque>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/input.hpp>
#include <jitcode/cli/interrupt.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/tools/bridge/oracle.hpp>
#include <jitcode/tools/junit.hpp>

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

// What the port cannot be compared on is no failure.
TestOptions::Check check_on(bridge::Port& port, const std::shared_ptr<const Program>& program,
                            const MachineOptions& machine) {
  const std::shared_ptr<bridge::Oracle> oracle = make_port_oracle(port, program, {machine});
  return [oracle](std::uint32_t test) {
    const bridge::Comparison comparison = oracle->compare({test, test});
    if (comparison.verdict != bridge::Verdict::differed) return std::string();
    return "  " + printable(comparison.summary) + '\n' + comparison.details;
  };
}

}  // namespace

Exit test(CommandLine& line) {
  Options options;
  bool wants_coverage = false;
  bool json = false;
  bool trace = false;
  std::filesystem::path junit_path;
  add_paths(line, options);
  line.flag("--coverage", wants_coverage, "Show which ops did not run");
  line.flag("--json", json, "Print only the counts, as JSON");
  line.option("--junit", "FILE", junit_path, "Also write the results as JUnit XML");
  line.flag("--trace", trace, "Show each op as it runs, on the switch engine");
  add_splitting(line, options);
  add_port(line, options);
  add_machine_options(line, options);
  line.parse();

  const auto print = json || junit_path == "-" ? print_message : print_result;
  TestOptions test_options = {.load = options.load,
                              .machine = options.machine,
                              .with_coverage = wants_coverage,
                              .shard = options.shard,
                              .jobs = trace ? 1 : options.jobs};
  test_options.machine.fuel = options.fuel.value_or(limits::kDefaultTestFuel);
  test_options.machine.interrupt = &OrderlyStop::flag();
  if (!options.engines.empty()) test_options.engines = options.engines;
  if (trace) test_options.trace = print;
  std::deque<bridge::Port> ports;
  if (options.port) {
    while (ports.size() < test_options.jobs) ports.emplace_back(*options.port);
    test_options.make_further_check = [&](const auto& program, std::size_t job) {
      return check_on(ports[job], program, test_options.machine);
    };
  }

  const std::vector<std::filesystem::path> files = expand_folders(options.paths, is_module);
  if (!spares_inputs(junit_path, files)) return Exit::bad_input;
  TestCounts counts;
  Coverage coverage;
  JUnitReport junit;
  bool has_tests = false;
  const OrderlyStop stop;
  run_tests(files, test_options, [&](const FileResults& file) {
    counts.add(file);
    has_tests = has_tests || !file.name.empty();
    for (const auto& observed : file.coverage) coverage.add(file.program->bytecode, *observed);
    if (!junit_path.empty()) {
      if (file.program && !spares_inputs(junit_path, inputs_of(file.program->bytecode, {})))
        throw Finished{Exit::bad_input};
      junit.add(file);
    }
    std::string text = file.remarks;
    for (const TestResult& test : file.tests) text += test.report;
    print(text);
    print_message(file.interruption);
  });
  if (OrderlyStop::flag()) {
    print_message(fmt::format("interrupted after {} tests\n", counts.total()));
    return Exit::trap;
  }

  const Coverage* const shown = wants_coverage ? &coverage : nullptr;
  if (!junit_path.empty()) write_file(junit_path, junit.text());
  if (junit_path != "-") (json ? print_json : print_summary)(counts, shown);
  if (!has_tests) {
    return refuse("there is no test to run",
                  "add a line such as `.test main(1) == 2` to a .jit file");
  }
  if (counts.has_bad_input) return Exit::bad_input;
  return counts.failed > 0 ? Exit::failure : Exit::success;
}

}  // namespace jitcode::cli
