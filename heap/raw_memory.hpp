// Memory outside the GC heap: malloc'ed blocks, prebuilt raw structs and vtables.
//
// An address is a block's number in its upper half and an offset in its lower, so that arithmetic
// on it works, a check takes constant time, and no host address shows. A number is never given out
// twice, so an address into a freed block stays invalid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <jitcode/heap/object.hpp>
#include <jitcode/heap/spaces.hpp>

namespace jitcode {

class RawAddress {
 public:
  constexpr explicit RawAddress(Int bits) : bits_(static_cast<Word>(bits)) {}
  constexpr RawAddress(std::uint32_t block, std::uint32_t offset)
      : bits_((Word{block} << 32) | offset) {}

  [[nodiscard]] constexpr Int bits() const { return static_cast<Int>(bits_); }
  [[nodiscard]] constexpr std::uint32_t block() const {
    return static_cast<std::uint32_t>(bits_ >> 32);
  }
  [[nodiscard]] constexpr std::uint32_t offset() const { return static_cast<std::uint32_t>(bits_); }

 private:
  Word bits_;
};

// A block as it is when a run starts.
struct RawImage {
  std::vector<std::byte> bytes;
  TypeId type = TypeId::none;
  bool is_read_only = false;
};

class RawMemory {
 public:
  // Block 0 holds NULL, and block 1 has no bytes: its offsets are the addresses of functions.
  static constexpr std::uint32_t kFunctionBlock = 1;
  static constexpr std::uint32_t kFirstImageBlock = 2;

  // A number is an index into the table of blocks, and above that, how often the index was reused.
  static constexpr std::uint32_t kIndexBits = 23;
  static constexpr std::size_t kMaxBlocks = std::size_t{1} << kIndexBits;
  static constexpr std::size_t kMaxBlockBytes = std::size_t{1} << 31;

  struct Block {
    std::byte* bytes = nullptr;
    std::uint32_t size = 0;
    std::uint32_t number = 0;
    TypeId type = TypeId::none;
    bool is_live = false;
    bool is_read_only = false;
    OwnedBytes owned;
  };

  // `images` outlive the memory; the read-only ones are not copied.
  RawMemory(std::span<const RawImage> images, std::size_t max_bytes);

  // The live block that `address` is in or near, or null.
  [[nodiscard]] const Block* block_of(RawAddress address) const {
    const std::size_t index = address.block() % kMaxBlocks;
    if (index >= blocks_.size()) return nullptr;
    const Block& block = blocks_[index];
    return block.number == address.block() && block.is_live ? &block : nullptr;
  }

  [[nodiscard]] bool was_freed(RawAddress address) const;

  // Zeroed; NULL if it would pass a limit.
  RawAddress allocate(std::size_t size);

  // Returns false unless `address` is the start of a live block that `allocate` gave.
  bool free(RawAddress address);

  void reset();

 private:
  std::span<const RawImage> images_;
  std::size_t max_bytes_;
  std::size_t used_bytes_ = 0;
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> free_indexes_;
};

}  // namespace jitcode
