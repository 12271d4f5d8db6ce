// The op table as Markdown, which is docs/ops.md.
#pragma once

#include <string>

namespace jitcode {

std::string op_reference();

}  // namespace jitcode
