// `jitcode run`: the command line becomes a test with no expectation, and its outcome is printed.
#include <algorithm>

#include <fmt/format.h>

#include <jitcode/cli/input.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/runtime/inspect.hpp>
#include <jitcode/tools/report.hpp>
#include <jitcode/tools/tracer.hpp>

namespace jitcode::cli {
namespace {

constexpr std::size_t kNamesShown = 10;
constexpr std::size_t kResultBudget = 10'000;

std::optional<std::string> choose_entry(const Bytecode& bytecode) {
  std::vector<std::string_view> names;
  for (const Jitcode& jitcode : bytecode.jitcodes) {
    if (jitcode.origin == JitcodeHead::Origin::stub ||
        jitcode.origin == JitcodeHead::Origin::library)
      continue;
    if (jitcode.name == "main") return jitcode.name;
    names.push_back(jitcode.name);
  }
  if (names.size() == 1) return std::string(names[0]);
  names.resize(std::min(names.size(), kNamesShown));
  refuse(fmt::format("`{}` has no jitcode {}", bytecode.sources[0].name,
                     names.empty() ? "to run" : "named `main`"),
         names.empty()
             ? ""
             : fmt::format("choose one with --entry NAME, such as {}", fmt::join(names, ", ")));
  return std::nullopt;
}

// Each argument is a line of a file of its own, so that an error can point into it.
std::optional<CallDecl> read_call(Sources& sources, std::string entry,
                                  const std::vector<std::string>& arguments) {
  std::string text;
  for (const std::string& argument : arguments) text += argument + '\n';
  const std::uint32_t file = sources.add("<arguments>", std::move(text));
  CallDecl call = {{0, 0, 0}, std::move(entry), std::vector<Literal>()};
  try {
    for (Cursor cursor(sources[file].text, {file, 1, 1}); !cursor.at_end(); cursor.next_line()) {
      call.arguments->push_back(read_argument(cursor));
      if (!cursor.at_line_end())
        cursor.fail_expecting("the end of the argument", "quote a string twice: '\"some text\"'");
    }
  } catch (SyntaxError& error) {
    print_message(render(make_diagnostic(Severity::error, sources, error.location,
                                         std::move(error.message), std::move(error.note))));
    return std::nullopt;
  }
  return call;
}

Exit print_outcome(Cpu& cpu, Outcome outcome) {
  require_known_result(cpu, outcome);
  if (outcome.status == Outcome::Status::returned) {
    print_result(printable(format_value(cpu, outcome.value, kResultBudget)) + '\n');
    return Exit::success;
  }
  print_message(report(cpu, outcome));
  if (outcome.status == Outcome::Status::raised) return Exit::failure;
  return outcome.fault.trap == Trap::unbound ? Exit::bad_input : Exit::trap;
}

}  // namespace

Exit run(const Options& options) {
  std::optional<Bytecode> bytecode = load_input(options.paths[0], options.load);
  if (!bytecode) return Exit::bad_input;
  std::optional<std::string> entry =
      options.entry.empty() ? choose_entry(*bytecode) : options.entry;
  std::optional<CallDecl> call =
      entry ? read_call(bytecode->sources, *std::move(entry), options.arguments) : std::nullopt;
  if (!call) return Exit::bad_input;
  call->offset = options.at;
  const auto test = static_cast<std::uint32_t>(bytecode->declarations.tests.size());
  bytecode->declarations.tests.push_back({.call = *std::move(call)});
  const std::shared_ptr<const Program> program = link_input(*std::move(bytecode));
  if (!program) return Exit::bad_input;

  Tracer tracer(program->bytecode, print_message);
  MachineOptions machine_options = options.machine;
  machine_options.engine = options.engine.value_or(kDefaultEngine);
  machine_options.fuel = options.fuel.value_or(machine_options.fuel);
  if (options.trace) machine_options.observer = &tracer;
  Machine machine(program, machine_options);
  Outcome outcome = machine.call_test(test);
  tracer.flush();
  return print_outcome(machine.cpu(), std::move(outcome));
}

}  // namespace jitcode::cli
