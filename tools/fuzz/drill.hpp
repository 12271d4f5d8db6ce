// A program that has the sequence of forms of one handler of the threaded engine, or nearly. Chance
// alone would meet few of the thousands that there are.
#pragma once

#include <string>

#include <jitcode/interp/threaded/form.hpp>
#include <jitcode/tools/bridge/dice.hpp>

namespace jitcode::fuzz {

// The sequence survives lowering if the passes that move code about are off.
std::string write_drill(const threaded::Sequence& sequence, Dice& dice);

}  // namespace jitcode::fuzz
