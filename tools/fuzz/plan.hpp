// What is settled about a program before its jitcodes are written. Each program draws on a few
// patterns only, so that they meet each other again and again.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <jitcode/tools/fuzz/sorts.hpp>

namespace jitcode::fuzz {

struct Callee {
  std::string name;
  std::vector<const Sort*> parameters;
  const Sort* result = nullptr;  // null if it returns nothing
  bool is_method = false;        // all of these take and give the same
  std::size_t cost = 0;          // about how many statements a call runs, once it is written
};

// A jitcode calls those before it. In a recursive program every one takes a depth in %i0, and may
// also call itself or a later one, with a lower depth. So every program ends.
struct Plan {
  std::vector<Callee> jitcodes;
  std::vector<std::string> vocabulary;
  bool is_recursive = false;
  bool uses_stubs = false;
  std::size_t calls_upwards_left = 0;

  // In percent: of statements, and of values that nothing else would read.
  std::uint64_t structure_chance = 0;
  std::uint64_t call_chance = 0;
  std::uint64_t observation_chance = 0;
  std::uint64_t constant_chance = 0;
  // Of 1000 operands, how many are of the wrong sort.
  std::uint64_t recklessness = 0;
};

// Any pattern at all, for the vocabulary or to add to it.
std::string any_pattern(const Plan& plan, Dice& dice);

Plan make_plan(Dice& dice);

}  // namespace jitcode::fuzz
