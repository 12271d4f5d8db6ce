#include <jitcode/tools/fuzz/settings.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <jitcode/tools/bridge/dice.hpp>

namespace jitcode::fuzz {
namespace {

constexpr auto kCollectors = std::to_array<std::pair<std::size_t, bool>>(
    {{kRoomyNursery, false}, {64, false}, {4096, true}, {200, false}, {16, false}, {512, false}});

constexpr std::int64_t kMoreRoom = 32;

// With few passes, ops reach the handlers as they were written.
std::vector<Optimizations> with_few_passes() {
  using enum Optimization;
  const Optimizations bare = Optimizations::none().with(direct_calls).with(idioms);
  const Optimizations fused = bare.with(accumulators).with(superinstructions);
  const Optimizations checked = fused.with(implied_checks);
  return {bare,
          bare.with(lay_out),
          fused,
          checked,
          checked.without(idioms),
          checked.with(drop_dead_code),
          checked.with(drop_dead_code).with(lay_out)};
}

// One pass can hide the fault of another.
std::vector<Optimizations> with_all_but_one() {
  std::vector<Optimizations> sets(kOptimizationNames.size());
  for (std::size_t number = 0; number < sets.size(); ++number)
    sets[number] = sets[number].without(static_cast<Optimization>(number));
  return sets;
}

}  // namespace

MachineOptions Setting::options(MachineOptions limits) const {
  limits.engine = engine;
  limits.optimizations = optimizations;
  limits.heap = {limits.heap.max_bytes * kMoreRoom, nursery_bytes, stress};
  limits.fuel = (std::min(limits.fuel, std::int64_t{1} << 56) + 1000) * kMoreRoom;
  limits.max_depth = std::min(limits.max_depth, limits::kDefaultDepth) * kMoreRoom;
  // Then many jumps and calls take the slow path.
  if (stress) limits.ration = 2;
  return limits;
}

std::string Setting::as_flags() const {
  std::vector<std::string_view> off;
  for (std::size_t number = 0; number < kOptimizationNames.size(); ++number) {
    if (!optimizations.has(static_cast<Optimization>(number)))
      off.push_back(kOptimizationNames.at(number));
  }
  return fmt::format("--engine {} --nursery {}{}{}{}", engine.name, nursery_bytes,
                     stress ? " --gc-stress" : "", off.empty() ? "" : " --without ",
                     fmt::join(off, ","));
}

std::vector<Setting> all_settings() {
  std::vector<Setting> settings;
  const auto add = [&](const EngineKind& engine, Optimizations optimizations) {
    for (const auto& [nursery, stress] : kCollectors)
      settings.push_back({engine, optimizations, nursery, stress});
  };
  for (const EngineKind& engine : kEngines) add(engine, {});
  for (const Optimizations& few : with_few_passes()) add(kDefaultEngine, few);
  for (const Optimizations& most : with_all_but_one()) add(kDefaultEngine, most);
  return settings;
}

std::vector<Setting> settings_for_turn(std::uint64_t turn) {
  Dice dice(turn);
  std::vector<Setting> settings;
  const auto add = [&](const EngineKind& engine, Optimizations optimizations) {
    const auto [nursery, stress] = dice.pick(kCollectors);
    settings.push_back({engine, optimizations, nursery, stress});
  };
  for (const EngineKind& engine : kEngines) add(engine, {});
  add(kDefaultEngine, dice.pick(with_few_passes()));
  add(kDefaultEngine, dice.pick(with_all_but_one()));
  return settings;
}

}  // namespace jitcode::fuzz
