// `jitcode dis`
#include <algorithm>

#include <fmt/core.h>

#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/input.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/interp/threaded/format_lowering.hpp>
#include <jitcode/ir/disassembler.hpp>

namespace jitcode::cli {

namespace {

void print_lines(std::string_view text) {
  std::string shown;
  for (; !text.empty(); text.remove_prefix(text.find('\n') + 1))
    shown += printable(text.substr(0, text.find('\n'))) + '\n';
  print_result(shown);
}

Exit print_lowered(Bytecode bytecode, const Options& options) {
  if (!options.entry.empty() &&
      std::ranges::count(bytecode.jitcodes, options.entry, &Jitcode::name) == 0)
    return refuse(fmt::format("no jitcode is named `{}`", options.entry), "`dis` lists them all");
  const std::shared_ptr<const Program> program = link_input(std::move(bytecode));
  if (!program) return Exit::bad_input;
  Cpu cpu(*program, options.machine.heap);
  const std::vector<Jitcode>& jitcodes = program->bytecode.jitcodes;
  for (std::uint32_t number = 0; number < jitcodes.size(); ++number) {
    if (options.entry.empty() || jitcodes[number].name == options.entry)
      print_lines(threaded::format_lowering(cpu, number, options.machine.optimizations));
  }
  return Exit::success;
}

}  // namespace

Exit disassemble(CommandLine& line) {
  Options options;
  bool lowered = false;
  add_file(line, options);
  line.flag("--lowered", lowered, "Show each pass of the default engine, and its handlers");
  line.option("--entry", "NAME", options.entry, "With --lowered: only this jitcode");
  add_optimizations(line, options);
  line.parse();

  std::optional<Bytecode> bytecode = load_input(options.paths[0], options.load);
  if (!bytecode) return Exit::bad_input;
  if (lowered) return print_lowered(*std::move(bytecode), options);
  if (!options.entry.empty()) return refuse("--entry goes with --lowered");
  const auto moves = [&](const Jitcode& jitcode) {
    return options.live_size.value_or(jitcode.live_size) != jitcode.live_size;
  };
  const auto has_site = [](const BindingDecl& binding) { return binding.site.has_value(); };
  if (std::ranges::any_of(bytecode->jitcodes, moves) &&
      std::ranges::any_of(bytecode->declarations.bindings, has_site)) {
    return refuse("this --live-size would move the offsets that `.bind` lines name",
                  "leave it out");
  }
  print_lines(jitcode::disassemble(*bytecode, options.live_size));
  return Exit::success;
}

}  // namespace jitcode::cli
