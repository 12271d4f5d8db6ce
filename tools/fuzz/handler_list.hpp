// The threaded engine's handlers, in one numbering.
#pragma once

#include <jitcode/interp/threaded/handlers.hpp>

namespace jitcode::fuzz {

inline constexpr std::size_t kMostHandlers = 8192;

std::size_t handler_count();
const threaded::Sequence& sequence_of_handler(std::size_t number);

// Not for the slow path.
std::size_t number_of_handler(threaded::Handler handler);

}  // namespace jitcode::fuzz
