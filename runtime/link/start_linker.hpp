// Links the call that a test or a command line makes, from the entry or from the middle.
#pragma once

#include <jitcode/runtime/link/value_linker.hpp>

namespace jitcode {

LinkedTest link_start(const Linking& linking, ValueLinker& values, const CallDecl& call);

}  // namespace jitcode
