// `jitcode bench`
#include <unistd.h>

#include <fmt/format.h>

#include <jitcode/cli/call.hpp>
#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/input.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/tools/bench/reports.hpp>

namespace jitcode::cli {
namespace {

// The default engine is always there whole, to show what is lost without its optimisations.
std::vector<bench::Contender> list_contenders(const Options& options, bool each_optimization) {
  std::vector<bench::Contender> contenders;
  const auto add = [&](std::string name, const EngineKind& engine, Optimizations optimizations) {
    MachineOptions& machine = contenders.emplace_back(std::move(name), options.machine).options;
    machine.engine = engine;
    machine.optimizations = optimizations;
    machine.fuel = options.fuel.value_or(machine.fuel);
  };
  for (const EngineKind& engine : options.engines_or(kEngines))
    add(std::string(engine.name), engine, {});
  std::vector<std::string_view> turned_off;
  for (std::size_t number = 0; number < kOptimizationNames.size(); ++number) {
    const auto one = static_cast<Optimization>(number);
    if (!options.machine.optimizations.has(one)) turned_off.push_back(name_of(one));
    if (each_optimization)
      add(fmt::format("without {}", name_of(one)), kDefaultEngine, Optimizations().without(one));
  }
  if (!turned_off.empty()) {
    add(fmt::format("without {}", fmt::join(turned_off, ",")), kDefaultEngine,
        options.machine.optimizations);
  }
  return contenders;
}

void show_progress(std::size_t done, std::size_t total) {
  print_message(done < total ? fmt::format("\rtimed {} of {}", done, total) : "\r\033[K");
}

}  // namespace

Exit benchmark(CommandLine& line) {
  Options options;
  bench::TimingOptions timing;
  bool each_optimization = false;
  bool json = false;
  std::filesystem::path output;
  add_call(line, options);
  line.flag("--each-optimization", each_optimization,
            "Also time the default engine without each optimisation");
  line.option("--rounds", "N", timing.rounds, "How often each engine gets its turn (default 5)")
      .at_least(1, 1000);
  line.option("--min-time", "SECONDS", timing.min_seconds, "Of each turn (default 0.1)");
  line.flag("--json", json, "Print JSON, not a table");
  line.option("-o,--output", "FILE", output, "Also write a .svg chart, or a .json file");
  line.explain("Arguments are as for `run`. Speed is relative to the first engine.");
  line.parse();
  const bool is_in_range = timing.min_seconds > 0 && timing.min_seconds <= 3600;  // and no NaN
  if (!is_in_range) return refuse("--min-time must be above 0, and at most 3600");
  if (!output.empty() && output.extension() != ".svg" && output.extension() != ".json")
    return refuse("the output must be a .svg or a .json file");

  const std::optional<LinkedCall> call = link_call(options);
  if (!call) return Exit::bad_input;
  if (!output.empty() && !spares_inputs(output, inputs_of(call->program->bytecode, options)))
    return Exit::bad_input;
  bench::Comparison comparison(call->program, call->test,
                               list_contenders(options, each_optimization));
  if (comparison.outcome().status != Outcome::Status::returned)
    return report_ending(comparison.cpu(), comparison.outcome());
  if (const std::optional<std::string> disagreement = comparison.find_disagreement()) {
    refuse(*disagreement, "nothing was timed");
    return Exit::failure;
  }

  if (::isatty(STDERR_FILENO) != 0) timing.on_progress = show_progress;
  bench::Results results = comparison.time(timing);
  results.title = options.paths[0].filename().string();
  for (const std::string& argument : options.arguments) results.title += " " + argument;
  print_result(json ? as_json(results) : as_table(results));
  if (!output.empty())
    write_file(output, output.extension() == ".svg" ? as_svg(results) : as_json(results));
  return Exit::success;
}

}  // namespace jitcode::cli
