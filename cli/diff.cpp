// `jitcode diff`: each input becomes a test with no expectation, which an oracle then runs.
#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include <jitcode/cli/call.hpp>
#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/input.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/cli/rpython_input.hpp>
#include <jitcode/runtime/pattern.hpp>
#include <jitcode/tools/bridge/oracle.hpp>
#include <jitcode/tools/bridge/other_version.hpp>
#include <jitcode/tools/bridge/random_inputs.hpp>

namespace jitcode::cli {
namespace {

struct DiffOptions : Options {
  std::size_t random = 0;  // how many inputs to make
  std::uint64_t seed = 0;
  std::filesystem::path other_version;
};

using bridge::Input;
using bridge::Verdict;
using Types = std::vector<std::string>;

// Untranslated RPython is thousands of times slower, so it gets only runs that it can finish.
constexpr std::int64_t kFuel = 10'000'000;
constexpr std::int64_t kFuelForRandomInputs = 20'000;
constexpr std::uint32_t kDepth = 10'000;
constexpr std::size_t kHeapBytes = std::size_t{16} << 20;
constexpr std::int64_t kFuelFactorWithoutRPython = 100;

constexpr std::size_t kShownOfEachVerdict = 5;

bridge::OracleOptions oracle_options(const DiffOptions& options) {
  bridge::OracleOptions oracle = {options.machine};
  std::int64_t fuel = options.random > 0 ? kFuelForRandomInputs : kFuel;
  if (!options.other_version.empty()) {
    fuel *= kFuelFactorWithoutRPython;
  } else {
    if (options.machine.max_depth == limits::kDefaultDepth) oracle.machine.max_depth = kDepth;
    if (options.machine.heap.max_bytes == limits::kDefaultHeapBytes)
      oracle.machine.heap.max_bytes = kHeapBytes;
  }
  oracle.machine.fuel = options.fuel.value_or(fuel);
  if (!options.engines.empty()) oracle.engines = options.engines;
  return oracle;
}

Types types_of_entry(const Bytecode& bytecode, const std::string& entry) {
  Types types;
  const auto jitcode = std::ranges::find(bytecode.jitcodes, entry, &Jitcode::name);
  if (jitcode == bytecode.jitcodes.end()) return types;
  const Arity arity = jitcode->parameters.value_or(jitcode->signature.needs);
  for (const Kind kind : kValueKinds)
    types.insert(types.end(), arity[kind], std::string(name_of(kind)));
  return types;
}

std::vector<Input> tests_of(const Bytecode& bytecode, const DiffOptions& options) {
  std::vector<Input> inputs;
  const std::vector<TestDecl>& tests = bytecode.declarations.tests;
  for (std::uint32_t test = 0; test < tests.size(); ++test) {
    if (!tests[test].expects_diagnostic() &&
        (options.entry.empty() || options.entry == tests[test].call.name))
      inputs.push_back({test, test});
  }
  return inputs;
}

// A test shows which objects and stubs a jitcode needs, so its variations get further than
// arguments that are made up. They take turns, with the entry as one more unless it is tested.
std::vector<Input> add_random_inputs(Bytecode& bytecode, const DiffOptions& options,
                                     const std::vector<Input>& models,
                                     const std::optional<Types>& stated_types) {
  std::optional<std::string> entry =
      models.empty() ? require_entry(bytecode, options) : find_entry(bytecode, options);
  const std::vector<TestDecl>& tests = bytecode.declarations.tests;
  if (std::ranges::any_of(models,
                          [&](Input model) { return tests[model.call].call.name == entry; }))
    entry.reset();
  const Types types = entry ? stated_types.value_or(types_of_entry(bytecode, *entry)) : Types();
  const std::size_t turns = models.size() + (entry ? 1 : 0);

  bridge::RandomInputs random(bytecode, options.seed);
  std::vector<Input> inputs;
  while (turns > 0 && inputs.size() < options.random) {
    const std::size_t turn = inputs.size() % turns;
    if (turn < models.size()) {
      CallDecl call = tests[models[turn].call].call;
      if (call.arguments) random.vary(*call.arguments);
      inputs.push_back({add_call(bytecode, std::move(call)), models[turn].givens});
      continue;
    }
    std::vector<Literal> arguments;
    for (const std::string& type : types) arguments.push_back(random.make(type));
    inputs.push_back({add_call(bytecode, {{0, 0, 0}, *entry, std::move(arguments)})});
  }
  return inputs;
}

// None after an error. An RPython program states the types of its arguments.
std::vector<Input> add_inputs(Bytecode& bytecode, const DiffOptions& options,
                              const std::optional<Types>& stated_types = {}) {
  std::vector<Input> inputs;
  if (options.arguments.empty()) inputs = tests_of(bytecode, options);
  if (!options.arguments.empty() || (inputs.empty() && options.random == 0)) {
    std::optional<CallDecl> call = read_call(bytecode, options);
    if (!call) return {};
    const std::size_t wanted = stated_types.value_or(types_of_entry(bytecode, call->name)).size();
    if (wanted > call->arguments->size() && (stated_types || options.arguments.empty())) {
      refuse(fmt::format("`{}` takes {} argument{}", call->name, wanted, wanted == 1 ? "" : "s"),
             "give them after the file, or have some made with --random N");
      return {};
    }
    if (stated_types) call->arguments->resize(wanted);
    inputs.push_back({add_call(bytecode, *std::move(call))});
  }
  if (options.random == 0) return inputs;
  return add_random_inputs(bytecode, options, stated_types ? std::vector<Input>() : inputs,
                           stated_types);
}

std::string_view word_for(Verdict verdict) {
  constexpr std::array<std::string_view, 5> kWords = {"agreed", "MISMATCH", "undefined", "left out",
                                                      "left out"};
  return kWords.at(static_cast<std::size_t>(verdict));
}

// Counts verdicts, and shows the first few of each.
class Tally {
 public:
  // `where` goes before each call that is shown.
  void compare(bridge::Oracle& oracle, const Program& program, const std::vector<Input>& inputs,
               std::string_view where = {}) {
    const bool is_alone = inputs.size() == 1 && where.empty();
    for (const Input& input : inputs) {
      const bridge::Comparison comparison = oracle.compare(input);
      const Verdict verdict = comparison.verdict;
      ++total_;
      if (++counts_[verdict] > kShownOfEachVerdict || (verdict == Verdict::agreed && !is_alone))
        continue;
      if (verdict == Verdict::unbound && is_alone) {
        print_message(comparison.details);
        throw Finished{Exit::bad_input};
      }
      const CallDecl& call = program.bytecode.declarations.tests[input.call].call;
      print_result(printable(fmt::format("{}: {}{}: {}", word_for(verdict), where,
                                         format_pattern(call), comparison.summary)) +
                   '\n' + (verdict == Verdict::differed ? comparison.details : ""));
    }
    const std::string caveat = oracle.caveat();
    if (!caveat.empty() && caveats_.insert(caveat).second)
      print_result("note: " + printable(caveat) + '\n');
  }

  Exit conclude() {
    print_result(fmt::format("{} agreed, {} differed, {} undefined, {} left out\n",
                             counts_[Verdict::agreed], counts_[Verdict::differed],
                             counts_[Verdict::undefined],
                             counts_[Verdict::left_out] + counts_[Verdict::unbound]));
    if (counts_[Verdict::differed] > 0) return Exit::failure;
    if (counts_[Verdict::agreed] > 0) return Exit::success;
    return counts_[Verdict::unbound] == total_ ? Exit::bad_input : Exit::trap;
  }

 private:
  std::map<Verdict, std::size_t> counts_;
  std::size_t total_ = 0;
  std::set<std::string> caveats_;
};

Exit compare_all(bridge::Oracle& oracle, const Program& program, const std::vector<Input>& inputs) {
  Tally tally;
  tally.compare(oracle, program, inputs);
  return tally.conclude();
}

Exit diff_rpython(const DiffOptions& options) {
  const std::optional<bridge::RPythonProgram> source = read_rpython_program(options);
  if (!source) return Exit::bad_input;
  bridge::Python python;
  const bridge::Export exported = load_into_llinterpreter(python, *source);
  std::optional<Bytecode> bytecode = load_export(*source, exported);
  if (!bytecode) return Exit::bad_input;
  const std::vector<Input> inputs = add_inputs(*bytecode, options, exported.argument_types);
  const auto program = inputs.empty() ? nullptr : link_input(*std::move(bytecode));
  if (!program) return Exit::bad_input;
  return compare_all(*make_llinterpreter_oracle(python, program, oracle_options(options)), *program,
                     inputs);
}

// The user's port, or else RPython's blackhole interpreter. One process serves all modules.
class OtherSide {
 public:
  explicit OtherSide(const DiffOptions& options) : options_(oracle_options(options)) {
    if (options.port) port_.emplace(*options.port);
  }

  std::unique_ptr<bridge::Oracle> oracle_for(const std::shared_ptr<const Program>& program) {
    if (port_) return make_port_oracle(*port_, program, options_);
    return make_blackhole_oracle(python_ ? *python_ : python_.emplace(), program, options_);
  }

 private:
  bridge::OracleOptions options_;
  std::optional<bridge::Port> port_;
  std::optional<bridge::Python> python_;
};

Exit diff_module(const DiffOptions& options) {
  std::optional<Bytecode> bytecode = load_or_export(options);
  if (!bytecode) return Exit::bad_input;
  const std::vector<Input> inputs = add_inputs(*bytecode, options);
  const auto program = inputs.empty() ? nullptr : link_input(*std::move(bytecode));
  if (!program) return Exit::bad_input;
  OtherSide other(options);
  return compare_all(*other.oracle_for(program), *program, inputs);
}

// A file with no tests is there to be included.
Exit diff_folder(const DiffOptions& options) {
  if (!options.arguments.empty()) return refuse("a folder takes no arguments: its tests are run");
  OtherSide other(options);
  Tally tally;
  for (const std::filesystem::path& file : expand_folders(options.paths, is_module)) {
    std::optional<Bytecode> bytecode = load_input(file, options.load);
    if (!bytecode) return Exit::bad_input;
    if (tests_of(*bytecode, options).empty()) continue;
    const std::vector<Input> inputs = add_inputs(*bytecode, options);
    const auto program = link_input(*std::move(bytecode));
    if (!program) return Exit::bad_input;
    tally.compare(*other.oracle_for(program), *program, inputs, file.native() + ": ");
  }
  return tally.conclude();
}

Exit diff_versions(const DiffOptions& options) {
  DiffOptions for_newer = options;
  for_newer.paths = {options.other_version};
  std::optional<Bytecode> older = load_or_export(options);
  std::optional<Bytecode> newer = older ? load_or_export(for_newer) : std::nullopt;
  if (!newer) return Exit::bad_input;
  const std::vector<Input> inputs = add_inputs(
      *older, options,
      options.argument_types.empty() ? std::nullopt : std::optional(options.argument_types));
  if (inputs.empty()) return Exit::bad_input;
  const std::string entry = find_entry(*older, options).value_or("");
  bridge::copy_tests(*older, entry, *newer, find_entry(*newer, for_newer).value_or(entry));
  const auto old_program = link_input(*std::move(older));
  const auto new_program = old_program ? link_input(*std::move(newer)) : nullptr;
  if (!new_program) return Exit::bad_input;
  return compare_all(*make_version_oracle(old_program, new_program, oracle_options(options)),
                     *old_program, inputs);
}

}  // namespace

Exit diff(CommandLine& line) {
  DiffOptions options;
  add_call(line, options);
  line.option("--with", "FILE", options.other_version,
              "Compare with this newer version, not with RPython");
  add_port(line, options);
  line.option("--random", "N", options.random, "Make this many inputs, rich in edge values")
      .at_least(1, 1'000'000);
  line.option("--seed", "N", options.seed, "The seed for --random (default 0)");
  line.explain(
      "A .py file runs on RPython's llinterpreter, and any other on its blackhole interpreter.\n"
      "Arguments are as for `run`; with none, each .test is an input, in a folder too.\n"
      "RPython is slow, so the limits are lower by default: 10 million fuel (20,000 with\n"
      "--random), a depth of 10,000 and a heap of 16M.\n"
      "Exit status: 0 no mismatch, 1 mismatch, 2 bad input, 3 no input could be compared.");
  line.parse();

  if (options.port && !options.other_version.empty())
    return refuse("--with and --against both name the other side", "give only one");
  if (!options.other_version.empty()) return diff_versions(options);
  if (std::filesystem::is_directory(options.paths[0])) return diff_folder(options);
  return names_rpython(options) && !options.port ? diff_rpython(options) : diff_module(options);
}

}  // namespace jitcode::cli
