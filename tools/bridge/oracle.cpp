#include <jitcode/tools/bridge/oracle.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <jitcode/tools/report.hpp>

namespace jitcode::bridge {
namespace {

// Of a long text, the part around `position`.
std::string excerpt(std::string_view text, std::size_t position) {
  constexpr std::size_t kWidth = 160;
  const std::size_t start = text.size() <= kWidth ? 0 : position - std::min(position, kWidth / 2);
  return printable(fmt::format("{}{}{}", start > 0 ? "..." : "", text.substr(start, kWidth),
                               start + kWidth < text.size() ? "..." : ""));
}

}  // namespace

Oracle::Oracle(const std::shared_ptr<const Program>& program, const OracleOptions& options,
               Sides sides)
    : sides_(sides) {
  MachineOptions machine = options.machine;
  for (const EngineKind& engine : options.engines) {
    machine.engine = engine;
    engines.emplace_back(program, machine);
  }
}

Comparison Oracle::explain_stop(const Cpu& cpu, const Outcome& outcome) {
  const Trap trap = outcome.fault.trap;
  if (trap == Trap::unbound) return {Verdict::unbound, outcome.fault.message, report(cpu, outcome)};
  if (is_limit(trap)) return {Verdict::left_out, outcome.fault.message + "; " + outcome.fault.note};
  return {Verdict::undefined, summarize(cpu, outcome)};
}

bool is_left_to_chance(Op op, Word first, Word second) {
  return (op == Op::float_add || op == Op::float_mul) && first != second &&
         std::isnan(from_word<Float>(first)) && std::isnan(from_word<Float>(second));
}

std::string side_by_side(Sides sides, std::string_view ours, std::string_view theirs) {
  const auto common =
      static_cast<std::size_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
  return fmt::format("  {:8} {}\n  {:8} {}\n", sides.ours, excerpt(ours, common), sides.theirs,
                     excerpt(theirs, common));
}

Comparison Oracle::mismatch(const Engine& engine, std::string_view subject, std::string_view ours,
                            std::string_view theirs) const {
  return {Verdict::differed, fmt::format("{} differs, on the {} engine", subject, engine.name),
          side_by_side(ours, theirs)};
}

}  // namespace jitcode::bridge
