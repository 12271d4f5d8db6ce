// From the runs that a search finds to the tests of a scenario: as few and as plain as will cover
// the same ops.
#pragma once

#include <jitcode/tools/scaffold/search.hpp>

namespace jitcode::scaffold {

// In the order of the dump. They agree, as an Agreement has it.
std::vector<Path> find_suite(const Means& means);

// Drops each path whose steps the others all reach; those that trap go first.
void drop_redundant(std::vector<Path>& paths, const Code& code);

// By step, how many of the paths reach it.
std::vector<int> count_visitors(const std::vector<Path>& paths, const Code& code);

}  // namespace jitcode::scaffold
