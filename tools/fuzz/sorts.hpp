// What generated programs know about their values. A sort is a kind narrowed down so far that an op
// on it does not trap, such as "an index that fits every array".
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <jitcode/ir/register.hpp>
#include <jitcode/tools/bridge/dice.hpp>

namespace jitcode::fuzz {

struct Sort {
  std::string_view name;
  Kind kind = Kind::void_;
  std::string_view wider;      // the sort that holds all its values, and more
  std::string_view constants;  // a pattern; numbers that any will do for have none
  std::string_view maker;      // a pattern that leaves a value in a new register

  [[nodiscard]] bool is_a(const Sort& other) const;

  [[nodiscard]] bool has_constants() const { return kind != Kind::ref || !constants.empty(); }

  // A loop's bound must never be a wrong value, or the program might not end.
  [[nodiscard]] bool is_vital() const { return name == "trips" || name == "depth"; }
};

// Null if there is none. The widest are "i", "r" and "f".
const Sort* find_sort(std::string_view name);
const Sort& widest_sort(Kind kind);

// As a test's argument is written; in code it takes a `$`.
std::string make_constant(const Sort& sort, Dice& dice);

// The types, objects and stubs that `code` names, with field widths of their own in each program.
// `methods` are the jitcodes that the classes may have in their slot `method`.
std::string declarations_for(std::string_view code, std::span<const std::string> methods,
                             Dice& dice);

}  // namespace jitcode::fuzz
