#include <jitcode/heap/spaces.hpp>

#include <algorithm>
#include <new>

namespace jitcode {
namespace {

OwnedBytes own(void* bytes) {
  if (bytes == nullptr) throw std::bad_alloc();
  return OwnedBytes(static_cast<std::byte*>(bytes));
}

}  // namespace

OwnedBytes allocate_zeroed(std::size_t size) {
  return own(std::calloc(std::max<std::size_t>(size, 1), 1));  // NOLINT(*-no-malloc)
}

ChunkedSpace::Position ChunkedSpace::end() const {
  return chunks_.empty() ? Position{} : Position{chunks_.size() - 1, used(chunks_.size() - 1)};
}

std::size_t ChunkedSpace::size() const { return closed_bytes_ + end().offset; }

void ChunkedSpace::add_chunk() {
  if (spares_.empty()) spares_.push_back(own(std::malloc(kChunkBytes)));  // NOLINT(*-no-malloc)
  if (!chunks_.empty()) {
    chunks_.back().used = end().offset;
    closed_bytes_ += chunks_.back().used;
  }
  chunks_.push_back({std::move(spares_.front())});
  spares_.pop_front();
  top_ = chunks_.back().bytes.get();
  end_ = top_ + kChunkBytes;
}

std::vector<ChunkedSpace::Chunk> ChunkedSpace::take_chunks() {
  if (!chunks_.empty()) chunks_.back().used = end().offset;
  top_ = end_ = nullptr;
  closed_bytes_ = 0;
  return std::exchange(chunks_, {});
}

void ChunkedSpace::recycle(std::vector<Chunk> chunks, std::size_t keep_bytes, bool poison) {
  for (Chunk& chunk : chunks) {
    if (poison) std::memset(chunk.bytes.get(), kPoisonByte, chunk.used);
    spares_.push_back(std::move(chunk.bytes));
  }
  while (spares_.size() * kChunkBytes > keep_bytes) spares_.pop_front();
}

std::byte* LargeSpace::allocate(std::size_t size) {
  auto* const large = new (allocate_zeroed(sizeof(LargeObject) + size).release()) LargeObject;
  large->size = size;
  objects_.push_back(*large);
  size_ += size;
  return large->object().at(0);
}

void LargeSpace::sweep() {
  objects_.remove_and_dispose_if([](const LargeObject& large) { return !large.is_marked; },
                                 [this](LargeObject* large) {
                                   size_ -= large->size;
                                   std::destroy_at(large);
                                   FreeBytes()(reinterpret_cast<std::byte*>(large));
                                 });
  for (LargeObject& large : objects_) large.is_marked = false;
}

}  // namespace jitcode
