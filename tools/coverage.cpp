#include <jitcode/tools/coverage.hpp>

#include <filesystem>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <jitcode/ir/disassembler.hpp>

namespace jitcode {

CoverageObserver::CoverageObserver(const Bytecode& bytecode) {
  for (const Jitcode& jitcode : bytecode.jitcodes) ran_.emplace_back(jitcode.code.size());
}

void Coverage::add(const Bytecode& bytecode, const CoverageObserver& observed) {
  absl::flat_hash_map<std::string, std::vector<const ExemptionDecl*>> exemptions;
  for (const ExemptionDecl& exemption : bytecode.declarations.exemptions)
    exemptions[exemption.jitcode].push_back(&exemption);

  for (std::uint32_t number = 0; number < bytecode.jitcodes.size(); ++number) {
    if (bytecode.jitcodes[number].origin == JitcodeHead::Origin::stub) continue;
    const Listing listing = decode(bytecode, bytecode.jitcodes[number]);
    const std::string& file = bytecode.sources[listing.location.file].name;
    std::error_code ignored;
    Unit& unit = units_[{std::filesystem::weakly_canonical(file, ignored).string(), listing.name}];
    unit.file = file;
    std::size_t count = 0;
    for (const Instruction& instruction : listing.instructions) {
      if (instruction.op == Op::live || instruction.op == Op::unreachable) continue;
      if (count == unit.lines.size())
        unit.lines.push_back(
            {instruction.offset, format_instruction(bytecode, listing, instruction)});
      Line& line = unit.lines[count++];
      line.ran = line.ran || observed.ran({number, instruction.offset});
      for (const ExemptionDecl* exemption : exemptions[listing.name]) {
        if (exemption->first <= line.offset && line.offset <= exemption->last)
          line.reason = exemption->reason;
      }
    }
  }
}

Coverage::Totals Coverage::Unit::totals() const {
  Totals totals = {.instructions = lines.size()};
  for (const Line& line : lines) {
    if (line.ran) ++totals.covered;
    if (!line.ran && !line.reason.empty()) ++totals.exempt;
  }
  return totals;
}

Coverage::Totals Coverage::totals() const {
  Totals sum;
  for (const auto& [key, unit] : units_) {
    const Totals own = unit.totals();
    sum = {sum.instructions + own.instructions, sum.covered + own.covered, sum.exempt + own.exempt};
  }
  return sum;
}

std::string Coverage::report() const {
  std::string text;
  const auto add_line = [&](const std::string& line) { text += printable(line) + '\n'; };
  const auto format_totals = [](const Totals& totals) {
    return fmt::format("{} of {} ops ran{}", totals.covered, totals.instructions,
                       totals.exempt == 0 ? "" : fmt::format(", and {} cannot", totals.exempt));
  };
  for (const auto& [key, unit] : units_) {
    add_line(fmt::format("{} ({}): {}", key.second, unit.file, format_totals(unit.totals())));
    std::string heading;
    for (const Line& line : unit.lines) {
      if (line.ran && line.reason.empty()) continue;
      const std::string own =
          line.reason.empty()
              ? "did not run:"
              : fmt::format(
                    "{} ({}):", line.ran ? "ran, though listed as unreachable" : "cannot run",
                    line.reason);
      if (std::exchange(heading, own) != own) add_line("  " + own);
      add_line(fmt::format("  {:6}  {}", line.offset, line.text));
    }
  }
  add_line("coverage: " + format_totals(totals()));
  return text;
}

}  // namespace jitcode
