// Gives each node of a lowered Routine its form.
#pragma once

#include <vector>

#include <jitcode/interp/lowering/lowerer.hpp>
#include <jitcode/interp/threaded/handlers.hpp>

namespace jitcode::threaded {

// The variable that each accumulator is equal to, or kNone.
using Accumulated = PerKind<Variable>;

struct Choices {
  std::vector<Piece> pieces;
  std::vector<Accumulated> accumulated;  // before each node
};

// A form takes at most one constant, so this adds copies that bring the others through slots.
Choices choose_forms(const Lowerer& lowerer, Routine& routine);

}  // namespace jitcode::threaded
