// Patterns of several ops: what the codewriter emits for RPython's constructs, and what an
// optimiser is likely to get wrong, with the near misses of each.
#pragma once

#include <span>
#include <string_view>

#include <jitcode/ir/op.hpp>

namespace jitcode::fuzz {

// The ops that most real code is made of.
std::span<const Op> frequent_ops();

std::span<const std::string_view> idioms();

// Those that hold other statements: loops, branches and handlers.
std::span<const std::string_view> structures();

}  // namespace jitcode::fuzz
