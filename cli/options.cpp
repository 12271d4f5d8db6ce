#include <jitcode/cli/options.hpp>

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <jitcode/cli/output.hpp>

namespace jitcode::cli {
namespace {

void add_load_options(CommandLine& line, Options& options) {
  line.option("-I,--include", "DIR", options.load.include_path, "Look for included files here")
      .folders();
  line.option("--lib", "DIR", options.load.libraries, "Take callees from this folder of dumps")
      .folders();
  const auto set_live_size = [&](const std::string& size) {
    options.live_size = options.load.live_size = size == "0" ? 0 : 3;
  };
  line.option_calling("--live-size", "N", set_live_size,
                      "Bytes in a -live-: 0 before PyPy 7.3.10, then 3")
      .one_of({"0", "3"});
}

}  // namespace

void add_one_path(CommandLine& line, Options& options, const std::string& description) {
  line.option_calling(
          "FILE", "", [&](const std::string& file) { options.paths = {file}; }, description)
      .required();
}

void add_file(CommandLine& line, Options& options) {
  add_one_path(line, options, "A dump, a .jit or a .jcb file; - for standard input");
  add_load_options(line, options);
}

void add_paths(CommandLine& line, Options& options) {
  line.option("PATH", "", options.paths, "Files, or folders to search; - for standard input")
      .required();
  add_load_options(line, options);
}

void add_call(CommandLine& line, Options& options) {
  add_one_path(line, options,
               "A dump, a .jit or a .jcb file, or PROG.py[:FUNC]; - for standard input");
  add_load_options(line, options);
  line.rest(options.arguments);
  line.option("--entry", "NAME", options.entry,
              "The jitcode to run (default: main, or the only one)");
  line.option("--at", "OFFSET", options.at, "Start at this offset; give registers as %i3=5");
  const auto add_exception = [&](const std::string& value) {
    options.arguments.push_back(fmt::format("{} {}", kPendingException, value));
  };
  line.option_calling("--exception", "VALUE", add_exception,
                      "Start with this exception pending, such as 'Error {}'");
  add_argument_types(line, options);
  add_machine_options(line, options);
}

void add_argument_types(CommandLine& line, Options& options) {
  line.option("--arg-types", "TYPES", options.argument_types,
              "Those of an RPython function, such as int,float,str")
      .with_commas()
      .one_of({"int", "uint", "bool", "char", "float", "str", "unicode"});
}

void add_optimizations(CommandLine& line, Options& options) {
  const auto turn_off = [&](const std::string& name) {
    Optimizations& chosen = options.machine.optimizations;
    chosen = chosen.without(static_cast<Optimization>(std::ranges::find(kOptimizationNames, name) -
                                                      kOptimizationNames.begin()));
  };
  line.list_calling("--without", "NAMES", turn_off,
                    "Turn these optimisations of the default engine off")
      .one_of({kOptimizationNames.begin(), kOptimizationNames.end()});
}

void add_port(CommandLine& line, Options& options) {
  const auto port = [&options]() -> bridge::PortOptions& {
    return options.port ? *options.port : options.port.emplace();
  };
  line.option_calling(
      "--against", "COMMAND", [=](const std::string& command) { port().command = command; },
      "Compare with your own implementation; see docs/ports.md");
  line.option_calling(
          "--timeout", "SECONDS",
          [=](const std::string& text) { port().patience = std::chrono::seconds(std::stoi(text)); },
          "How long that may take to answer (default 10)")
      .at_least(1, 86'400)
      .needs("--against");
}

void add_splitting(CommandLine& line, Options& options) {
  line.option("-j,--jobs", "N", options.jobs,
              fmt::format("Use this many cores (default {})", options.jobs))
      .at_least(1, 1024);
  const auto set_shard = [&](const std::string& text) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits('/', 1));
    Shard& shard = options.shard;
    if (!absl::SimpleAtoi(parts.first, &shard.index) ||
        !absl::SimpleAtoi(parts.second, &shard.count) || shard.index == 0 ||
        shard.index > shard.count) {
      throw Finished{refuse(fmt::format("`{}` is no shard", text),
                            "write K/N, with K from 1 to N, such as --shard 2/4")};
    }
    --shard.index;
  };
  line.option_calling("--shard", "K/N", set_shard, "Do only the K-th of N equal parts");
}

void add_machine_options(CommandLine& line, Options& options) {
  std::vector<std::string> engines;
  engines.reserve(kEngines.size());
  for (const EngineKind& engine : kEngines) engines.emplace_back(engine.name);
  const auto add_engine = [&](const std::string& name) {
    options.engines.push_back(*std::ranges::find(kEngines, name, &EngineKind::name));
  };
  line.list_calling("--engine", "NAME", add_engine,
                    "How ops are dispatched; all but `run` take several")
      .one_of(engines);

  add_optimizations(line, options);

  MachineOptions& machine = options.machine;
  line.flag("--gc-stress", machine.heap.stress, "Move every object at each allocation");
  line.option("--fuel", "N", options.fuel, "Stop after this many jumps and calls").at_least(0);
  line.option("--max-heap", "SIZE", machine.heap.max_bytes,
              "Limit on live objects, such as 64M (default 1G)")
      .in_bytes()
      .at_least(1);
  line.option("--max-depth", "N", machine.max_depth,
              fmt::format("Limit on frames (default {})", machine.max_depth))
      .at_least(1);
  line.option("--nursery", "SIZE", machine.heap.nursery_bytes,
              "Size of the young generation, such as 4K")
      .in_bytes()
      .at_least(1);
}

}  // namespace jitcode::cli
