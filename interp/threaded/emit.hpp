// A lowered Routine to threaded code: chooses forms, lays out the frame, and fuses.
#pragma once

#include <memory>
#include <vector>

#include <jitcode/interp/threaded/step.hpp>

namespace jitcode::threaded {

struct Code {
  std::vector<Step> steps;
  std::vector<Site> sites;
  std::vector<std::uint8_t> fused;  // by step, how many its handler runs
};

// A direct call leads to `unlinked` until its callee has been lowered.
Code emit(Routine routine, const Step& unlinked);

}  // namespace jitcode::threaded
