#include <set>

#include <jitcode/heap/raw_memory.hpp>

#include "support/catch.hpp"

namespace jitcode {
namespace {

TEST_CASE("a freed address is never given out again") {
  RawMemory memory({}, 1 << 20);
  std::set<Int> freed;
  for (int round = 0; round < 1000; ++round) {  // more than one index can be reused
    const RawAddress address = memory.allocate(8);
    REQUIRE(address.bits() > 0);
    REQUIRE(freed.insert(address.bits()).second);
    REQUIRE(memory.free(address));
  }
  memory.allocate(8);
  CHECK(std::ranges::all_of(freed,
                            [&](Int address) { return memory.was_freed(RawAddress(address)); }));
}

TEST_CASE("raw memory has a limit, which freeing gives back") {
  RawMemory memory({}, 1000);
  const RawAddress first = memory.allocate(600);
  CHECK(memory.allocate(600).bits() == 0);
  CHECK_FALSE(memory.free(RawAddress(first.bits() + 1)));
  CHECK(memory.free(first));
  CHECK_FALSE(memory.free(first));
  CHECK(memory.allocate(600).bits() != 0);
}

TEST_CASE("prebuilt blocks cannot be freed, and are put back by a reset") {
  const std::array<RawImage, 1> images = {{{.bytes = {std::byte{7}}}}};
  RawMemory memory(images, 1000);
  const RawAddress address(RawMemory::kFirstImageBlock, 0);
  CHECK_FALSE(memory.free(address));
  *memory.block_of(address)->bytes = std::byte{8};
  memory.reset();
  CHECK(*memory.block_of(address)->bytes == std::byte{7});
}

}  // namespace
}  // namespace jitcode
