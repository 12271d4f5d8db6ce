// Every use of a constant or descr in a program, with the `.bind` that applies to it.
#pragma once

#include <cstdint>
#include <vector>

#include <jitcode/runtime/link/linking.hpp>

namespace jitcode {

struct Site {
  std::uint32_t jitcode = 0;
  std::uint32_t offset = 0;
  std::uint32_t operand = 0;
  std::uint32_t pooled = 0;  // its text, in the module's constants or descrs
  Op op = Op::live;
  Parameter parameter;
  Arity arguments;  // if the op is a call
  Location location;
  const Literal* binding = nullptr;

  // An index into Sites::descrs. For the function of a call, or the first operand of another op:
  // the op's last descr. For a field of an object that was made just before: its SizeDescr.
  std::uint32_t related = kNone;
};

struct Sites {
  struct Jitdriver {
    Int number = 0;
    std::uint32_t jitcode = 0;
    bool is_called = false;  // by a recursive_call there; otherwise, it has the jit_merge_point
  };

  // In the order of the jitcodes, and of their tables.
  std::vector<Site> constants;
  std::vector<Site> descrs;
  std::vector<Jitdriver> jitdrivers;
};

// Also links each jitcode's switches, and checks that each `.bind` and `.unreachable` applies.
Sites survey_sites(const Linking& linking);

// The jitcode of this name; if there is none, reports that and gives kNone.
std::uint32_t require_jitcode(const Linking& linking, const std::string& name, Location location);

}  // namespace jitcode
