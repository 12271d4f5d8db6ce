// Calls of a generated jitcode, by every op in the table that can make them.
#pragma once

#include <string>

#include <jitcode/tools/fuzz/plan.hpp>

namespace jitcode::fuzz {

// `depth` is the operand for the callee's depth, in a recursive program. The callee is the portal
// of the jitdriver with its `number`.
std::string call_pattern(const Callee& callee, std::size_t number, std::string_view depth,
                         Dice& dice);

}  // namespace jitcode::fuzz
