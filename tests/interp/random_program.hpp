// Seeded programs that always end, dense in the sequences that lowering rewrites and fuses.
#pragma once

#include <string>

namespace jitcode::testing {

// `main` takes an int. The object `world` holds what the run left on the heap.
std::string random_program(unsigned seed);

}  // namespace jitcode::testing
