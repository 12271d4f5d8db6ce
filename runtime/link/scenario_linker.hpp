// Links the stubs and tests, and checks the names in their patterns.
#pragma once

#include <jitcode/runtime/link/value_linker.hpp>

namespace jitcode {

void link_scenario(const Linking& linking, const DeclaredTypes& types,
                   const FunctionLinker& functions, ValueLinker& values);

}  // namespace jitcode
