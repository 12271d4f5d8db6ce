// Included before the switch engine, in a build of the program that only the tests use. It makes
// two ops wrong, so that the tests can see whether `jitcode diff` notices.
#pragma once

#include <jitcode/interp/semantics.hpp>

namespace jitcode {

// Right unless a bit is set in both operands.
template <>
[[gnu::always_inline]] inline Flow apply<kFunctionOf<Op::int_xor>, false>(Cpu& /*cpu*/,
                                                                          const Word* operands) {
  return {Flow::To::next, operands[0] | operands[1]};
}

// Loses the sign, which only the heap shows.
template <>
[[gnu::always_inline]] inline Flow apply<kFunctionOf<Op::setfield_gc_f>, false>(
    Cpu& cpu, const Word* operands) {
  ops::setfield(cpu, from_word<Ref>(operands[0]), std::abs(from_word<Float>(operands[1])),
                semantics::operand_as<const FieldDescr&>(operands[2]));
  return {};
}

}  // namespace jitcode
