// What each op on objects, strings and raw memory needs of its operands.
#pragma once

#include <span>

#include <jitcode/tools/scaffold/native_needs.hpp>

namespace jitcode::scaffold {

// Makes up what the op is about to look at, and notes what it is about to store.
Prediction prepare_access(const Step& step, std::span<const Tracked> values, const Program& program,
                          World& world, PathRecorder& recorder);

}  // namespace jitcode::scaffold
