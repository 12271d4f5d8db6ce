// Finds the jitcodes in what the codewriter prints when it is verbose: each under a `name:` line,
// and in a test's log among lines of all sorts.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace jitcode {

enum class LineRole : std::uint8_t { read, name, pass_over };

// One for each line; or none, if `text` has no such `name:` line and is all to be read.
std::vector<LineRole> find_logged_jitcodes(std::string_view text);

}  // namespace jitcode
