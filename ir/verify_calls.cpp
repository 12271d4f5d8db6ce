// The jitcodes of a module against each other.
#include <fmt/core.h>

#include <jitcode/ir/callees.hpp>
#include <jitcode/ir/verifier.hpp>

namespace jitcode {

std::string explain_misfit(const JitcodeHead& callee, const Arity& supplied, Kind wanted) {
  for (const Kind kind : kValueKinds) {
    const std::size_t needed = callee.signature.needs[kind];
    if (supplied[kind] >= needed) continue;
    return fmt::format("`{}` reads %{}{} before it sets it, but the call passes {} {}{}",
                       callee.name, letter_of(kind), needed - 1, supplied[kind], name_of(kind),
                       supplied[kind] == 1 ? "" : "s");
  }
  return fmt::format("`{}` returns {}, but the call expects {}", callee.name,
                     with_article(callee.signature.result.value_or(wanted)), with_article(wanted));
}

void verify_calls(const Module& module, Diagnostics& diagnostics) {
  JitcodeIndex index;
  for (const Listing& listing : module.listings) {
    if (index.add(listing)) continue;
    const Location first = module.listings[index.find(listing.name)].location;
    diagnostics.error(
        module.sources, listing.location,
        fmt::format("there are two jitcodes named `{}`", listing.name),
        fmt::format("the first is at {}:{}; rename one, a dump with `.include ... as NAME`",
                    module.sources[first.file].name, first.line));
  }

  const Overrides overrides(module);
  for (const Listing& listing : module.listings) {
    for (const Instruction& instruction : listing.instructions) {
      const std::optional<NamedCall> call = named_call(module, instruction);
      const std::uint32_t number = call ? index.find(call->name) : kNone;
      if (number == kNone) continue;
      const Listing& callee = module.listings[number];
      if (callee.is_named_by_file() || callee.signature.fits(call->arguments, call->result) ||
          overrides.redirects(listing, instruction, *call)) {
        continue;
      }
      diagnostics.error(module.sources,
                        instruction.location.at_column(instruction.operands[call->operand].column),
                        explain_misfit(callee, call->arguments, call->result),
                        "make the call and its callee agree");
    }
  }
}

}  // namespace jitcode
