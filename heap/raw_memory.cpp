#include <jitcode/heap/raw_memory.hpp>

#include <algorithm>

namespace jitcode {
namespace {

// Addresses stay positive, as they are in a process.
constexpr std::uint32_t kLastNumber = 0x7FFF'FFFF;

// Even an empty block takes room in the table.
std::size_t charge_for(std::size_t size) { return size + sizeof(RawMemory::Block); }

}  // namespace

RawMemory::RawMemory(std::span<const RawImage> images, std::size_t max_bytes)
    : images_(images), max_bytes_(max_bytes), blocks_(kFirstImageBlock) {
  for (const RawImage& image : images) {
    Block block = {.size = static_cast<std::uint32_t>(image.bytes.size()),
                   .number = static_cast<std::uint32_t>(blocks_.size()),
                   .type = image.type,
                   .is_live = true,
                   .is_read_only = image.is_read_only};
    if (!image.is_read_only) block.owned = allocate_zeroed(block.size);
    // NOLINTNEXTLINE(*-const-cast): is_read_only guards every store
    block.bytes =
        image.is_read_only ? const_cast<std::byte*>(image.bytes.data()) : block.owned.get();
    blocks_.push_back(std::move(block));
  }
  reset();
}

bool RawMemory::was_freed(RawAddress address) const {
  const std::size_t index = address.block() % kMaxBlocks;
  return index >= kFirstImageBlock + images_.size() && index < blocks_.size() &&
         address.block() <= blocks_[index].number && block_of(address) == nullptr;
}

RawAddress RawMemory::allocate(std::size_t size) {
  if (size > kMaxBlockBytes || charge_for(size) > max_bytes_ - used_bytes_ ||
      (free_indexes_.empty() && blocks_.size() == kMaxBlocks)) {
    return RawAddress(0);
  }
  OwnedBytes bytes = allocate_zeroed(size);
  Block* block = nullptr;
  if (free_indexes_.empty()) {
    block = &blocks_.emplace_back();
    block->number = static_cast<std::uint32_t>(blocks_.size() - 1);
  } else {
    block = &blocks_[free_indexes_.back()];
    block->number += kMaxBlocks;
    free_indexes_.pop_back();
  }
  block->bytes = bytes.get();
  block->owned = std::move(bytes);
  block->size = static_cast<std::uint32_t>(size);
  block->is_live = true;
  used_bytes_ += charge_for(size);
  return {block->number, 0};
}

bool RawMemory::free(RawAddress address) {
  const std::uint32_t index = address.block() % kMaxBlocks;
  if (block_of(address) == nullptr || address.offset() != 0 ||
      index < kFirstImageBlock + images_.size()) {
    return false;
  }
  Block& block = blocks_[index];
  block.is_live = false;
  block.owned.reset();
  used_bytes_ -= charge_for(block.size);
  if (block.number <= kLastNumber - kMaxBlocks) free_indexes_.push_back(index);
  return true;
}

void RawMemory::reset() {
  blocks_.resize(kFirstImageBlock + images_.size());
  free_indexes_.clear();
  used_bytes_ = 0;
  for (std::size_t image = 0; image < images_.size(); ++image) {
    if (!images_[image].is_read_only)
      std::ranges::copy(images_[image].bytes, blocks_[kFirstImageBlock + image].bytes);
  }
}

}  // namespace jitcode
