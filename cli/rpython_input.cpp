#include <jitcode/cli/rpython_input.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <jitcode/cli/call.hpp>
#include <jitcode/cli/input.hpp>
#include <jitcode/cli/output.hpp>

namespace jitcode::cli {
namespace {

// Empty if RPython could not be handed this value.
std::string_view type_of(const Literal& argument) {
  switch (argument.form) {
    case Literal::Form::integer: return "int";
    case Literal::Form::real: return "float";
    case Literal::Form::bytes: return "str";
    case Literal::Form::unicode: return "unicode";
    default: return {};
  }
}

bool fits(const Literal& argument, std::string_view type) {
  if (argument.form != Literal::Form::integer) return type == type_of(argument);
  if (type == "bool") return argument.integer == 0 || argument.integer == 1;
  if (type == "char") return argument.integer >= 0 && argument.integer <= 0xFF;
  return type == "int" || type == "uint";
}

}  // namespace

bool names_rpython(const Options& options) {
  return bridge::RPythonProgram::named_by(options.paths[0]).has_value();
}

std::optional<bridge::RPythonProgram> read_rpython_program(const Options& options) {
  bridge::RPythonProgram program = *bridge::RPythonProgram::named_by(options.paths[0]);
  if (const absl::Status status = read_file(program.file).status(); !status.ok()) {
    print_message(render(unreadable(program.file, status)));
    return std::nullopt;
  }
  if (!options.entry.empty()) program.function = options.entry;
  Sources sources;
  const std::optional<std::vector<Literal>> arguments = read_arguments(sources, options);
  if (!arguments) return std::nullopt;

  std::vector<std::string>& types = program.argument_types = options.argument_types;
  for (std::size_t at = 0; at < arguments->size(); ++at) {
    const Literal& argument = (*arguments)[at];
    if (options.argument_types.empty()) types.emplace_back(type_of(argument));
    if (at >= types.size() || (!types[at].empty() && fits(argument, types[at]))) continue;
    print_message(render(make_diagnostic(
        Severity::error, sources, argument.location,
        fmt::format("this is no {}", types[at].empty() ? "number or string" : types[at]),
        "quote a string twice: '\"some text\"'")));
    return std::nullopt;
  }
  if (options.argument_types.empty() && std::ranges::count(types, "int") == std::ssize(types))
    types.clear();
  return program;
}

std::optional<Bytecode> load_export(const bridge::RPythonProgram& program,
                                    const bridge::Export& exported) {
  Loaded loaded = load_bytes(fmt::format("<export of {}>", program.file.native()), exported.text);
  // A warning is about the codewriter's output, which the author of the program cannot change.
  if (!loaded.bytecode) print_diagnostics(loaded.diagnostics);
  return std::move(loaded.bytecode);
}

std::optional<Bytecode> load_or_export(const Options& options) {
  if (!names_rpython(options)) return load_input(options.paths[0], options.load);
  const std::optional<bridge::RPythonProgram> program = read_rpython_program(options);
  if (!program) return std::nullopt;
  bridge::Python python;
  return load_export(*program, export_program(python, *program));
}

}  // namespace jitcode::cli
