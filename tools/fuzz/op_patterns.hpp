// A pattern for each op, which follows from its row in the op table. So a new op is generated with
// no change here, unless its operands must fit each other in a new way.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <jitcode/ir/op.hpp>
#include <jitcode/tools/bridge/dice.hpp>

namespace jitcode::fuzz {

// Empty for a call or a return, which depend on the jitcode they are in.
std::string pattern_of(Op op, Dice& dice);

std::string list_pattern(Kind kind, const std::string& items);

// A conditional jump to `label` that writes no register.
std::string branch_pattern(std::string_view label, Dice& dice);

// For one field or item: a load, a store, and two loads of it with something between them that may
// or may not change it.
std::vector<std::string> patterns_on_one_place(Dice& dice);

}  // namespace jitcode::fuzz
