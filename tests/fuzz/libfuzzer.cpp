// libFuzzer's way in. The build names one of the targets in JITCODE_FUZZ_TARGET.
#include <cstddef>
#include <cstdint>

#include "fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  jitcode::testing::JITCODE_FUZZ_TARGET({bytes, bytes + size});
  return 0;
}
