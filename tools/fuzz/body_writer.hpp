// Writes one jitcode of a plan, by filling in patterns.
#pragma once

#include <string>

#include <jitcode/tools/fuzz/plan.hpp>

namespace jitcode::fuzz {

// Those before it have been written. Sets its cost.
std::string write_jitcode(Plan& plan, std::size_t number, Dice& dice);

}  // namespace jitcode::fuzz
