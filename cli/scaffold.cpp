// `jitcode scaffold`
#include <algorithm>

#include <fmt/core.h>

#include <jitcode/cli/call.hpp>
#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/input.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/ir/jcb.hpp>
#include <jitcode/tools/scaffold/scaffold.hpp>

namespace jitcode::cli {
namespace {

namespace fs = std::filesystem;

bool is_scenario(const Bytecode& bytecode) {
  const Declarations& declared = bytecode.declarations;
  return !declared.types.empty() || !declared.objects.empty() || !declared.stubs.empty() ||
         !declared.bindings.empty() || !declared.portals.empty() ||
         std::ranges::count(bytecode.jitcodes, JitcodeHead::Origin::stub, &Jitcode::origin) > 0;
}

// The scenario has to load with no options, and from a file that will still be there.
bool can_include(const Options& options) {
  const fs::path& path = options.paths[0];
  return path != "-" && fs::is_regular_file(path) && options.live_size != 0 &&
         options.load.include_path.empty() && !is_jcb(read_file(path).value_or("")) &&
         !fs::absolute(path).native().starts_with("/dev/");
}

// Prints what is wrong.
bool is_fit(const Bytecode& dump, const std::string& entry) {
  if (is_scenario(dump)) {
    refuse(
        fmt::format("`{}` has types, objects, stubs or bindings of its own", dump.sources[0].name),
        "give the dump itself");
  } else if (std::ranges::count(dump.jitcodes, entry, &Jitcode::name) == 0) {
    refuse(fmt::format("there is no jitcode `{}`", entry),
           "`jitcode dis` shows those that there are");
  } else if (entry.find_first_of("`\n\r") != std::string::npos) {
    refuse("a directive cannot spell this jitcode's name", "rename the file");
  } else {
    return true;
  }
  return false;
}

std::string summary_of(const scaffold::Scenario& scenario, const fs::path& output) {
  return printable(fmt::format(
             "{}: {} test{} {} of {} ops{}", output == "-" ? "scenario" : output.native(),
             scenario.tests, scenario.tests == 1 ? " runs" : "s run", scenario.covered,
             scenario.instructions,
             scenario.dead == 0 ? "" : fmt::format(", and {} cannot run", scenario.dead))) +
         '\n';
}

}  // namespace

Exit scaffold_dump(CommandLine& line) {
  Options options;
  scaffold::Request request;
  bool force = false;
  options.load.library_depth = 1;
  add_file(line, options);
  line.option("-o,--output", "FILE", request.scenario,
              "The .jit file to write; - for standard output")
      .required();
  line.flag("--force", force, "Replace that file if it exists");
  line.option("--entry", "NAME", options.entry,
              "The jitcode to test (default: main, or the only one)");
  line.option("--depth", "N", options.load.library_depth,
              "With --lib, how many calls deep real callees go (default 1)");
  line.option("--seed", "N", request.seed, "The seed of the search (default 0)");
  line.option("--effort", "N", request.effort, "Search up to N times as long (default 1)")
      .at_least(1, 1000);
  line.explain(
      "Invents classes, constants, arguments and callees' outcomes that between them reach as "
      "many\n"
      "ops as it can, and writes them down as a scenario that passes `jitcode test`.");
  line.parse();

  const fs::path& output = request.scenario;
  const std::optional<Bytecode> dump = load_input(options.paths[0], options.load);
  if (!dump || !spares_inputs(output, inputs_of(*dump, options))) return Exit::bad_input;
  if (!force && output != "-" && fs::is_regular_file(output)) {
    return refuse(fmt::format("`{}` exists, and may hold your edits", output.native()),
                  "name another file with -o, or replace it with --force");
  }
  const std::optional<std::string> entry = require_entry(*dump, options);
  if (!entry || !is_fit(*dump, *entry)) return Exit::bad_input;
  request.entry = *entry;
  if (can_include(options)) request.dump = options.paths[0];

  Diagnostics diagnostics;
  const std::optional<scaffold::Scenario> scenario = write_scenario(*dump, request, diagnostics);
  print_diagnostics(diagnostics);
  if (!scenario) return Exit::bad_input;
  write_file(output, scenario->text);
  (output == "-" ? print_message : print_result)(summary_of(*scenario, output));
  return Exit::success;
}

}  // namespace jitcode::cli
