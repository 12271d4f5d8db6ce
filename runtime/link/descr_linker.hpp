// Links each descr site: to what its binding names, else to the declared type that its text
// names, else to an inferred layout.
#pragma once

#include <jitcode/runtime/link/function_linker.hpp>
#include <jitcode/runtime/link/inferred_types.hpp>
#include <jitcode/runtime/link/sites.hpp>

namespace jitcode {

// Fills in LinkedJitcode::descrs, and has `inferred` make its types. Returns each site's descr.
std::vector<const Descr*> link_descrs(const Linking& linking, const Sites& sites,
                                      DeclaredTypes& declared, InferredTypes& inferred,
                                      FunctionLinker& functions);

}  // namespace jitcode
