#include <jitcode/tools/report.hpp>

#include <fmt/core.h>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/runtime/inspect.hpp>
#include <jitcode/tools/listings.hpp>

namespace jitcode {
namespace {

constexpr std::size_t kInnermostShown = 16;
constexpr std::size_t kOutermostShown = 4;
constexpr std::size_t kLongestOp = 110;

std::string format_frame(const Bytecode& bytecode, Listings& listings, Position position) {
  const Listing& listing = listings[position.jitcode];
  const Instruction& instruction = listings.at(position);
  std::string op = format_instruction(bytecode, listing, instruction);
  if (op.size() > kLongestOp) op = op.substr(0, kLongestOp) + "...";
  return printable(fmt::format("  {}@{} ({}:{})  {}", listing.name, position.offset,
                               bytecode.sources[instruction.location.file].name,
                               instruction.location.line, op)) +
         '\n';
}

std::string format_backtrace(const Bytecode& bytecode, Listings& listings, const Outcome& outcome) {
  const std::vector<Position>& frames = outcome.backtrace;
  std::string text;
  if (outcome.status == Outcome::Status::raised && outcome.origin != frames.front()) {
    text = "first raised at:\n" + format_frame(bytecode, listings, outcome.origin);
  }
  if (!frames.empty()) text += "backtrace, innermost first:\n";
  for (std::size_t index = 0; index < frames.size(); ++index) {
    if (index == kInnermostShown && frames.size() > kInnermostShown + kOutermostShown + 1) {
      index = frames.size() - kOutermostShown;
      text += fmt::format("  ... {} more frames\n", index - kInnermostShown);
    }
    text += format_frame(bytecode, listings, frames[index]);
  }
  return text;
}

Severity severity_of(const Outcome& outcome) {
  if (outcome.status == Outcome::Status::raised) return Severity::exception;
  if (outcome.fault.trap == Trap::unbound) return Severity::error;
  return is_limit(outcome.fault.trap) ? Severity::limit : Severity::trap;
}

}  // namespace

std::string summarize(const Cpu& cpu, const Outcome& outcome) {
  switch (outcome.status) {
    case Outcome::Status::returned: return format_value(cpu, outcome.value);
    case Outcome::Status::raised: return "raises " + format_contents(cpu, outcome.value.as<Ref>());
    default: return fmt::format("traps {}: {}", name_of(outcome.fault.trap), outcome.fault.message);
  }
}

std::string report(const Cpu& cpu, const Outcome& outcome) {
  const Bytecode& bytecode = cpu.program.bytecode;
  const Fault& fault = outcome.fault;
  Listings listings(bytecode);
  const Location location = fault.unknown != kNone
                                ? cpu.program.unknowns[fault.unknown].location
                                : listings.at(outcome.backtrace.front()).location;
  const Severity severity = severity_of(outcome);
  std::string message = severity == Severity::exception
                            ? format_contents(cpu, outcome.value.as<Ref>())
                            : fault.message;
  if (severity == Severity::trap) message += fmt::format(" [{}]", name_of(fault.trap));
  return render(make_diagnostic(severity, bytecode.sources, location, std::move(message),
                                fault.note)) +
         format_backtrace(bytecode, listings, outcome);
}

void require_known_result(Cpu& cpu, Outcome& outcome) {
  if (outcome.value.kind == Kind::ref) cpu.check_known(outcome.value.as<Ref>());
  if (cpu.fault && outcome.status == Outcome::Status::returned)
    outcome = {Outcome::Status::stopped, {}, *cpu.fault, {}};
}

}  // namespace jitcode
