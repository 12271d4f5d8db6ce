// Why a run can end other than by returning or raising. No catch_exception sees any of these.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <jitcode/ir/listing.hpp>

namespace jitcode {

enum class Trap : std::uint8_t {
  // What RPython leaves undefined.
  null,
  type,
  bounds,
  length,
  raw,
  shift,
  division,
  unreachable,
  exception,
  call,
  fatal,
  // Limits.
  fuel,
  depth,
  heap,
  interrupt,
  // The result would depend on something that the input does not give.
  unbound,
};

inline constexpr auto kTrapNames = std::to_array<std::string_view>(
    {"null", "type", "bounds", "length", "raw", "shift", "division", "unreachable", "exception",
     "call", "fatal", "fuel", "depth", "heap", "interrupt", "unbound"});

constexpr std::string_view name_of(Trap trap) {
  return kTrapNames.at(static_cast<std::size_t>(trap));
}
constexpr bool is_limit(Trap trap) { return trap >= Trap::fuel && trap <= Trap::interrupt; }

struct Fault {
  Trap trap = Trap::unreachable;
  std::string message;
  std::string note;
  std::uint32_t unknown = kNone;  // if a constant is to blame, its index in Program::unknowns
};

}  // namespace jitcode
