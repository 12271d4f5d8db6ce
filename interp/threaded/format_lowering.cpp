#include <jitcode/interp/threaded/format_lowering.hpp>

#include <fmt/core.h>

#include <jitcode/interp/threaded/emit.hpp>

namespace jitcode::threaded {
namespace {

// A step inside a handler has one of its own too, which matters only if something jumps there.
std::string format_steps(const Lowerer& lowerer, Routine& routine) {
  const std::vector<Fusion> fusions = choose_handlers(lowerer, choose_forms(lowerer, routine));
  const std::vector<bool> is_target = routine.find_targets();
  std::string text;
  std::span<const Form> pending;
  for (const Node& node : routine.nodes) {
    const std::uint32_t index = routine.index_of(node);
    const bool dispatches = pending.empty() || is_target[index];
    if (dispatches) pending = fusions[index].forms;
    const std::string step =
        fmt::format("{}: {}", index, format_node(lowerer.program, routine, node));
    text += fmt::format("{:<60} {} {}\n", step, dispatches ? '*' : '|',
                        format_form(pending.empty() ? Form() : pending.front()));
    if (!pending.empty()) pending = pending.subspan(1);
  }
  return text;
}

}  // namespace

std::string format_lowering(Cpu& cpu, std::uint32_t jitcode, Optimizations optimizations) {
  const Jitcode& source = cpu.program.bytecode.jitcodes[jitcode];
  std::string text;
  std::string latest;
  Lowerer lowerer(cpu, optimizations);
  lowerer.watcher = [&](std::string_view stage, const Routine& routine) {
    std::string now = format_routine(cpu.program, routine);
    if (now != latest) text += fmt::format("# {}: {}\n{}\n", source.name, stage, now);
    latest = std::move(now);
  };
  Routine routine = lowerer.lower(jitcode, source.signature.needs);
  return text + fmt::format("# {}: handlers\n{}\n", source.name, format_steps(lowerer, routine));
}

}  // namespace jitcode::threaded
