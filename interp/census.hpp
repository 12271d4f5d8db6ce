// Counts the dispatches of threaded code, step by step. Each step then gets a handler that counts
// before it goes on to the real one, so a run with no census pays nothing.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include <jitcode/interp/threaded/handlers.hpp>

namespace jitcode {

struct Census {
  struct Tally {
    threaded::Piece piece;
    threaded::Handler handler = nullptr;
    std::uint64_t dispatches = 0;
    std::uint64_t from_previous = 0;  // those that came straight after the step before
  };

  std::deque<std::vector<Tally>> routines;
  std::uint64_t dispatches = 0;
  const Tally* latest = nullptr;

  void count(Tally& tally) {
    ++dispatches;
    ++tally.dispatches;
    if (latest != nullptr && latest + 1 == &tally) ++tally.from_previous;
    latest = &tally;
  }
};

}  // namespace jitcode
