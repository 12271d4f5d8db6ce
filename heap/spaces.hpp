// Where objects live once they are out of the nursery.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include <boost/intrusive/list.hpp>

#include <jitcode/heap/object.hpp>

namespace jitcode {

struct FreeBytes {
  void operator()(std::byte* bytes) const { std::free(bytes); }  // NOLINT(*-no-malloc)
};

using OwnedBytes = std::unique_ptr<std::byte, FreeBytes>;

// Pages that are never touched cost nothing. Throws std::bad_alloc.
OwnedBytes allocate_zeroed(std::size_t size);

inline constexpr int kPoisonByte = 0xDD;

// Objects side by side in chunks, in the order they came, which is the order a collector scans.
class ChunkedSpace {
 public:
  static constexpr std::size_t kChunkBytes = std::size_t{256} * 1024;

  struct Chunk {
    OwnedBytes bytes;
    std::size_t used = 0;  // not kept up for the last chunk
  };

  struct Position {
    std::size_t chunk = 0;
    std::size_t offset = 0;
  };

  // The bytes are not cleared.
  std::byte* allocate(std::size_t size) {
    if (static_cast<std::size_t>(end_ - top_) < size) add_chunk();
    return std::exchange(top_, top_ + size);
  }

  [[nodiscard]] Position end() const;
  [[nodiscard]] std::size_t size() const;

  // Calls `visit`, which returns the object's size, on each object from `position` on. Objects
  // that are added meanwhile are visited too.
  template <class Visit>
  void scan(Position& position, Visit visit) {
    for (; position.chunk < chunks_.size(); position = {position.chunk + 1, 0}) {
      std::byte* const start = chunks_[position.chunk].bytes.get();
      while (position.offset < used(position.chunk))
        position.offset += visit(Ref(start + position.offset));
      if (position.chunk + 1 == chunks_.size()) return;
    }
  }

  // Leaves the space empty. The objects stay readable until their chunks are recycled.
  std::vector<Chunk> take_chunks();

  // Keeps up to `keep_bytes` of spare chunks, to be used again oldest first.
  void recycle(std::vector<Chunk> chunks, std::size_t keep_bytes, bool poison);

 private:
  [[nodiscard]] std::size_t used(std::size_t chunk) const {
    return chunk + 1 < chunks_.size() ? chunks_[chunk].used
                                      : static_cast<std::size_t>(top_ - chunks_[chunk].bytes.get());
  }
  void add_chunk();

  std::vector<Chunk> chunks_;
  std::deque<OwnedBytes> spares_;
  std::byte* top_ = nullptr;
  std::byte* end_ = nullptr;
  std::size_t closed_bytes_ = 0;
};

// What precedes an object that is too large to be worth copying.
struct LargeObject : boost::intrusive::list_base_hook<> {
  static constexpr std::size_t kCardBytes = 512;

  std::size_t size = 0;
  bool is_marked = false;
  // An array of refs is rescanned only in the cards that were written to.
  std::vector<bool> is_dirty;
  std::vector<std::size_t> dirty_cards;

  static LargeObject& of(Ref object) {
    return *std::launder(reinterpret_cast<LargeObject*>(object.at(0)) - 1);
  }
  Ref object() { return Ref(reinterpret_cast<std::byte*>(this + 1)); }
};

class LargeSpace {
 public:
  LargeSpace() = default;
  LargeSpace(const LargeSpace&) = delete;
  LargeSpace& operator=(const LargeSpace&) = delete;
  ~LargeSpace() { sweep(); }

  // The bytes are zero.
  std::byte* allocate(std::size_t size);

  // Frees the objects that are not marked, and unmarks the rest.
  void sweep();

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  boost::intrusive::list<LargeObject> objects_;
  std::size_t size_ = 0;
};

}  // namespace jitcode
