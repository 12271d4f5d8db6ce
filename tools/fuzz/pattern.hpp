// The notation that generated programs are put together from: jitcode text with holes in braces.
//
//   {a|b|c}      one of these; they may nest, and hold holes
//   {index}      a register or constant of that sort; see sorts.cpp
//   {%Node}      a register of it       {$i}  a constant of it
//   {=i}         a register to write    {+i}  a new one    {!i}  a new one that nothing else writes
//   {1:%Node}    the same, and {1} then repeats it
//   {1>Leaf}     no text: {1} is known to be a Leaf from here on
//   {@1}         a label of this pattern's own
//
// body_writer.cpp has the holes that stand for whole statements. A brace before a space is text.
#pragma once

#include <string>
#include <string_view>

#include <absl/functional/function_ref.h>

#include <jitcode/tools/bridge/dice.hpp>

namespace jitcode::fuzz {

inline constexpr std::string_view kAnyIntScalar = "{i8|u8|i16|u16|i32|u32|i64}";

struct Hole {
  static constexpr std::size_t kNumbers = 10;

  std::size_t number = 0;  // 0 if it has none
  char mode = 0;           // one of %$=+!>@, or 0
  std::string_view name;
};

// Settles the alternatives, and leaves the holes.
std::string choose(std::string_view pattern, Dice& dice);

// For a pattern with no alternatives left.
void for_each_hole(std::string_view pattern, absl::FunctionRef<void(std::string_view)> on_text,
                   absl::FunctionRef<void(const Hole&)> on_hole);

}  // namespace jitcode::fuzz
