// The results of a comparison, for a terminal, a script and a page.
#pragma once

#include <string>

#include <jitcode/tools/bench/comparison.hpp>

namespace jitcode::bench {

std::string as_table(const Results& results);
std::string as_json(const Results& results);
std::string as_svg(const Results& results);

}  // namespace jitcode::bench
