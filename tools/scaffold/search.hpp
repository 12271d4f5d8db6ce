// Finds runs that reach as many ops as it can. From each run it takes a turn that was not taken,
// solves for inputs that take it, and runs again; the turns that lead to new ops come first.
#pragma once

#include <vector>

#include <jitcode/tools/scaffold/lineage.hpp>
#include <jitcode/tools/scaffold/pathfinder.hpp>
#include <jitcode/tools/scaffold/solver.hpp>

namespace jitcode::scaffold {

struct Means {
  const Code& code;
  const Inputs& inputs;
  Pathfinder& pathfinder;
  Random& random;
  std::uint64_t effort = 1;  // scales every budget
};

// The runs that each reached something new: those that finished, and then some that trapped.
// With an agreement, they go on from the `known` ones, which are in it, and are admitted to it.
std::vector<Path> search(const Means& means, const std::vector<Path>& known = {},
                         Agreement* agreement = nullptr);

}  // namespace jitcode::scaffold
