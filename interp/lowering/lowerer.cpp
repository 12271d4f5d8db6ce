#include <jitcode/interp/lowering/lowerer.hpp>

#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode {
namespace {

// A longer routine gets only the passes that take linear time.
constexpr std::size_t kLongestAnalyzed = 3000;

struct Pass {
  enum Cost : std::uint8_t { linear, analysis };

  Optimization optimization;
  void (*run)(Lowerer& lowerer, Routine& routine);
  Cost cost = analysis;
};

using enum Optimization;

constexpr auto kTidying = std::to_array<Pass>({
    {canonicalize, passes::canonicalize, Pass::linear},
    {idioms, passes::find_idioms, Pass::linear},
    {thread_jumps, passes::thread_jumps, Pass::linear},
    {split_variables, passes::split_variables},
    {propagate, passes::propagate},
    {drop_dead_code, passes::drop_dead_code},
});

constexpr auto kAfterInlining = std::to_array<Pass>({
    {thread_jumps, passes::thread_jumps},
    {split_variables, passes::split_variables},
    {propagate, passes::propagate},
    {drop_dead_code, passes::drop_dead_code},
});

constexpr auto kForLoops = std::to_array<Pass>({
    {thread_jumps, passes::thread_jumps},
    {peel_loops, passes::peel_loops},
    {sink_increments, passes::sink_increments},
    {propagate, passes::propagate},
});

constexpr auto kFinishing = std::to_array<Pass>({
    {implied_checks, passes::drop_implied_checks},
    {drop_dead_code, passes::drop_dead_code},
    {coalesce, passes::coalesce},
    {thread_jumps, passes::thread_jumps, Pass::linear},
    {lay_out, passes::lay_out},
    {copy_tails, passes::copy_tails, Pass::linear},
    {direct_calls, passes::make_calls_direct, Pass::linear},
});

void run_passes(Lowerer& lowerer, std::span<const Pass> passes, Routine& routine, bool is_watched) {
  for (const Pass& pass : passes) {
    if (!lowerer.optimizations.has(pass.optimization) ||
        (pass.cost == Pass::analysis && routine.size() > kLongestAnalyzed))
      continue;
    pass.run(lowerer, routine);
    if (is_watched) lowerer.watcher(name_of(pass.optimization), routine);
  }
}

bool jumps_back(const Routine& routine) {
  bool found = false;
  for (const Node& node : routine.nodes)
    node.for_each_target([&](std::uint32_t target) { found |= target <= routine.index_of(node); });
  return found;
}

}  // namespace

Lowerer::Lowerer(Cpu& cpu, Optimizations chosen)
    : program(cpu.program), effects(cpu.program), optimizations(chosen), cpu_(&cpu) {}

Routine Lowerer::lower(std::uint32_t jitcode, const Arity& parameters,
                       std::optional<std::uint32_t> start, bool may_inline) {
  Routine routine = translate(*cpu_, jitcode, parameters, start);
  if (watcher) watcher("translate", routine);
  const auto run = [&](std::span<const Pass> passes) {
    run_passes(*this, passes, routine, watcher != nullptr);
  };
  run(kTidying);
  if (may_inline) run(std::array{Pass{inline_calls, passes::inline_calls}});
  if (!routine.inlined_calls.empty()) run(kAfterInlining);
  if (jumps_back(routine)) run(kForLoops);
  run(kFinishing);
  return routine;
}

const Routine& Lowerer::callee(std::uint32_t jitcode) {
  Routine& routine = callees_[jitcode];
  if (routine.nodes.empty()) {
    routine = translate(*cpu_, jitcode, program.bytecode.jitcodes[jitcode].signature.needs);
    run_passes(*this, kTidying, routine, false);
  }
  return routine;
}

}  // namespace jitcode
