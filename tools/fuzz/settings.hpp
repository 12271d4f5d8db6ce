// The ways to run a program that must all give the same.
#pragma once

#include <string>
#include <vector>

#include <jitcode/interp/machine.hpp>

namespace jitcode::fuzz {

// Small, so that a machine is made quickly; few generated programs fill it.
inline constexpr std::size_t kRoomyNursery = std::size_t{16} << 10;

struct Setting {
  EngineKind engine;
  Optimizations optimizations;
  std::size_t nursery_bytes = 0;
  bool stress = false;

  // With far more room than `limits` give.
  [[nodiscard]] MachineOptions options(MachineOptions limits) const;
  [[nodiscard]] std::string as_flags() const;
};

std::vector<Setting> all_settings();

// Some of those, with each engine among them.
std::vector<Setting> settings_for_turn(std::uint64_t turn);

}  // namespace jitcode::fuzz
