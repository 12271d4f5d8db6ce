// Seeded modules that are valid and always end. Most run to a return; some raise or trap.
#pragma once

#include <cstdint>
#include <string>

namespace jitcode::fuzz {

// The text of program `number` of `seed`, whose tests call `main` and expect nothing.
std::string generate_program(std::uint64_t seed, std::uint64_t number);

}  // namespace jitcode::fuzz
