// Links each constant site: to its binding, else to the value that its text gives, else to an
// Unknown.
#pragma once

#include <span>

#include <jitcode/runtime/link/inferred_types.hpp>
#include <jitcode/runtime/link/sites.hpp>
#include <jitcode/runtime/link/value_linker.hpp>

namespace jitcode {

// The offsets among the constants name raw structs, and so take part in their layout.
void note_raw_structs(const Linking& linking, InferredTypes& inferred);

// Fills in LinkedJitcode::constants. `descrs` are those of `sites`.
void link_constants(const Linking& linking, const Sites& sites,
                    std::span<const Descr* const> descrs, const InferredTypes& inferred,
                    FunctionLinker& functions, ValueLinker& values);

}  // namespace jitcode
