#include <jitcode/cli/call.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <jitcode/cli/input.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/cli/rpython_input.hpp>
#include <jitcode/tools/report.hpp>

namespace jitcode::cli {
namespace {

constexpr std::size_t kNamesShown = 10;

std::vector<std::string_view> runnable_names(const Bytecode& bytecode) {
  std::vector<std::string_view> names;
  for (const Jitcode& jitcode : bytecode.jitcodes) {
    if (jitcode.origin != JitcodeHead::Origin::stub &&
        jitcode.origin != JitcodeHead::Origin::library)
      names.push_back(jitcode.name);
  }
  return names;
}

// Nothing unless it is a bare dump.
std::string advice_to_scaffold(const Bytecode& bytecode) {
  if (!bytecode.declarations.texts.empty() ||
      !std::ranges::all_of(bytecode.jitcodes, &Jitcode::is_named_by_file)) {
    return {};
  }
  return "note: `jitcode scaffold DUMP -o OUT.jit` makes up all that a dump lacks, and tests it\n";
}

}  // namespace

std::optional<std::string> find_entry(const Bytecode& bytecode, const Options& options) {
  // For an RPython program, --entry names the function that the export calls `main`.
  if (!options.entry.empty() && !names_rpython(options)) return options.entry;
  const std::vector<std::string_view> names = runnable_names(bytecode);
  if (std::ranges::count(names, "main") > 0) return "main";
  return names.size() == 1 ? std::optional(std::string(names[0])) : std::nullopt;
}

std::optional<std::string> require_entry(const Bytecode& bytecode, const Options& options) {
  if (std::optional<std::string> entry = find_entry(bytecode, options)) return entry;
  std::vector<std::string_view> names = runnable_names(bytecode);
  names.resize(std::min(names.size(), kNamesShown));
  refuse(fmt::format("`{}` has no jitcode {}", bytecode.sources[0].name,
                     names.empty() ? "to run" : "named `main`"),
         names.empty()
             ? ""
             : fmt::format("choose one with --entry NAME, such as {}", fmt::join(names, ", ")));
  return std::nullopt;
}

std::optional<std::vector<Literal>> read_arguments(Sources& sources, const Options& options) {
  std::string text;
  for (const std::string& argument : options.arguments) text += argument + '\n';
  const std::uint32_t file = sources.add("<arguments>", std::move(text));
  std::vector<Literal> arguments;
  try {
    for (Cursor cursor(sources[file].text, {file, 1, 1}); !cursor.at_end(); cursor.next_line()) {
      arguments.push_back(read_argument(cursor));
      if (!cursor.at_line_end())
        cursor.fail_expecting("the end of the argument", "quote a string twice: '\"some text\"'");
    }
  } catch (SyntaxError& error) {
    print_message(render(make_diagnostic(Severity::error, sources, error.location,
                                         std::move(error.message), std::move(error.note))));
    return std::nullopt;
  }
  for (std::size_t at = 0; at < std::min(arguments.size(), options.argument_types.size()); ++at) {
    if (options.argument_types[at] != "float" || arguments[at].form != Literal::Form::integer)
      continue;
    arguments[at].form = Literal::Form::real;
    arguments[at].real = static_cast<double>(arguments[at].integer);
  }
  return arguments;
}

std::optional<CallDecl> read_call(Bytecode& bytecode, const Options& options) {
  std::optional<std::string> entry = require_entry(bytecode, options);
  if (!entry) return std::nullopt;
  std::optional<std::vector<Literal>> arguments = read_arguments(bytecode.sources, options);
  if (!arguments) return std::nullopt;
  return CallDecl{{0, 0, 0}, *std::move(entry), std::move(arguments), options.at};
}

std::uint32_t add_call(Bytecode& bytecode, CallDecl call) {
  bytecode.declarations.tests.push_back({.call = std::move(call)});
  return static_cast<std::uint32_t>(bytecode.declarations.tests.size() - 1);
}

std::optional<LinkedCall> link_call(const Options& options) {
  std::optional<Bytecode> bytecode = load_or_export(options);
  std::optional<CallDecl> call = bytecode ? read_call(*bytecode, options) : std::nullopt;
  if (!call) return std::nullopt;
  const std::string advice = advice_to_scaffold(*bytecode);
  const std::uint32_t test = add_call(*bytecode, *std::move(call));
  std::shared_ptr<const Program> program = link_input(*std::move(bytecode));
  if (program) return LinkedCall{std::move(program), test};
  if (options.arguments.empty()) print_message(advice);
  return std::nullopt;
}

Exit report_ending(const Cpu& cpu, const Outcome& outcome) {
  print_message(report(cpu, outcome));
  if (outcome.status == Outcome::Status::stopped && outcome.fault.trap == Trap::unbound)
    print_message(advice_to_scaffold(cpu.program.bytecode));
  if (outcome.status == Outcome::Status::raised) return Exit::failure;
  return outcome.fault.trap == Trap::unbound ? Exit::bad_input : Exit::trap;
}

}  // namespace jitcode::cli
