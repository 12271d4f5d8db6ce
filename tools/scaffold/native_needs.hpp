// What the natives that a search runs need of their arguments. Any other native gets a stub, since
// the search could not steer what it returns.
#pragma once

#include <optional>
#include <span>

#include <jitcode/runtime/natives/native.hpp>
#include <jitcode/tools/scaffold/world.hpp>

namespace jitcode::scaffold {

struct Prediction {
  TermId result = kNone;
  TermId length = kNone;  // of the string or block that it makes
};

// Readies the arguments, which are ints, then refs, then floats. Gives nothing if the call is to
// be stubbed.
std::optional<Prediction> prepare_native(const Native& native, std::span<const Tracked> arguments,
                                         const Program& program, World& world,
                                         PathRecorder& recorder);

}  // namespace jitcode::scaffold
