// `jitcode dis`
#include <algorithm>

#include <fmt/core.h>

#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/input.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/ir/disassembler.hpp>

namespace jitcode::cli {

Exit disassemble(CommandLine& line) {
  Options options;
  add_file(line, options);
  line.parse();

  const std::optional<Bytecode> bytecode = load_input(options.paths[0], options.load);
  if (!bytecode) return Exit::bad_input;
  const auto moves = [&](const Jitcode& jitcode) {
    return options.live_size.value_or(jitcode.live_size) != jitcode.live_size;
  };
  const auto has_site = [](const BindingDecl& binding) { return binding.site.has_value(); };
  if (std::ranges::any_of(bytecode->jitcodes, moves) &&
      std::ranges::any_of(bytecode->declarations.bindings, has_site)) {
    return refuse("this --live-size would move the offsets that `.bind` lines name",
                  "leave it out");
  }
  const std::string text = jitcode::disassemble(*bytecode, options.live_size);
  std::string shown;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
    shown += printable(rest.substr(0, rest.find('\n'))) + '\n';
  }
  print_result(shown);
  return Exit::success;
}

}  // namespace jitcode::cli
