// How a run's values follow from its inputs. The engine computes the values; a term only remembers
// the way, so that the search can ask what other inputs would give.
#pragma once

#include <array>
#include <cstdint>

#include <jitcode/heap/object.hpp>
#include <jitcode/ir/listing.hpp>

namespace jitcode::scaffold {

using TermId = std::uint32_t;  // terms come after their operands

struct Term {
  enum class Form : std::uint8_t { constant, input, operation };
  using Operands = std::array<TermId, 3>;

  Form form = Form::constant;
  Op op = Op::live;
  Operands operands = {kNone, kNone, kNone};
  std::uint32_t reading = kNone;  // of an input, in its path
  Word value = 0;                 // of a pointer, its identity
};

// That a term has this value, or that it has any other.
struct Condition {
  TermId term = kNone;
  Word value = 0;
  bool is_equal = false;

  [[nodiscard]] bool holds_for(Word actual) const { return (actual == value) == is_equal; }
};

// From numbers to a number, with no other effect.
constexpr bool is_arithmetic(Op op) {
  return op >= Op::int_add && op <= Op::convert_longlong_bytes_to_float;
}

// By the op's own semantics. One that jumps on overflow gives whether it goes on.
Word evaluate(Op arithmetic, const std::array<Word, 3>& operands);

}  // namespace jitcode::scaffold
