// Looks for inputs that meet conditions, by a short local search: it takes a condition that fails,
// works back from the value that it needs to one input, changes that, and looks again.
#pragma once

#include <optional>
#include <random>
#include <span>

#include <jitcode/tools/scaffold/path.hpp>

namespace jitcode::scaffold {

using Random = std::mt19937_64;

// The choices of `path`, changed so that `goals` hold. The `fixed` inputs stay as they are.
std::optional<Choices> solve(const Path& path, std::span<const Condition> goals,
                             const Inputs& inputs, const Choices& fixed, Random& random);

}  // namespace jitcode::scaffold
