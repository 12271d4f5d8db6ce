// What libFuzzer feeds. Each takes any bytes, and throws if a promise about them is broken.
// The unit tests give them every input that ever broke one, from findings/.
#pragma once

#include <string>

namespace jitcode::testing {

// Text is refused with a diagnostic, or else comes back the same from text and from bytecode.
void fuzz_text(const std::string& bytes);

// The same for a .jcb file, whose checksum is made right first.
void fuzz_jcb(const std::string& bytes);

// Text or a .jcb file that loads and links runs, within small limits.
void fuzz_run(const std::string& bytes);

// Gives the bytes of a .jcb file the checksum that they should have.
std::string with_fresh_checksum(std::string bytes);

}  // namespace jitcode::testing
