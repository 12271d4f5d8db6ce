// Allocation, the write barrier, and when to collect.
#include <jitcode/heap/heap.hpp>

#include <algorithm>

#include <jitcode/heap/collector.hpp>

namespace jitcode {
namespace {

constexpr std::size_t kLeastMajorBytes = std::size_t{8} << 20;

HeapOptions fitted(HeapOptions options) {
  // A small limit is noticed only if collections come often enough.
  const std::size_t nursery = std::min(options.nursery_bytes, options.max_bytes / 4);
  options.nursery_bytes = std::max<std::size_t>(nursery, kSmallestObjectBytes) & ~std::size_t{7};
  return options;
}

Ref initialize(std::byte* bytes, const Type& type, Int length, std::uint32_t flags) {
  store(bytes, Header{type.id(), flags});
  if (type.is_array()) store(bytes + type.size - sizeof(Int), length);
  return Ref(bytes);
}

}  // namespace

Root::Root(Heap& heap, Ref ref) : ref_(ref) { heap.roots_.push_back(*this); }

Heap::Heap(const TypeTable& types, HeapOptions options)
    : options_(fitted(options)), types_(&types) {
  nursery_ = allocate_zeroed(options_.nursery_bytes);
  top_ = poisoned_to_ = nursery_.get();
  reset();
}

Ref Heap::allocate(const Type& type, Int length) {
  if (type.item_size > 0 && static_cast<std::size_t>(length) > options_.max_bytes / type.item_size)
    return {};
  const std::size_t size = type.bytes_for(length);
  if (size > options_.max_bytes) return {};

  if (size >= kLargeObjectBytes) {
    const Ref object =
        initialize(large_.allocate(size), type, length, Header::kWatched | Header::kLarge);
    is_due_ = is_due_ || options_.stress || old_bytes() > next_major_bytes_;
    return object;
  }
  if (size <= static_cast<std::size_t>(nursery_.get() + options_.nursery_bytes - top_)) {
    const Ref object = initialize(std::exchange(top_, top_ + size), type, length, 0);
    if (options_.stress) {
      limit_ = top_;
      is_due_ = true;
    }
    return object;
  }
  is_due_ = true;
  std::byte* const bytes = old_.allocate(size);
  std::memset(bytes, 0, size);
  return initialize(bytes, type, length, Header::kWatched);
}

Ref Heap::allocate_prebuilt(const Type& type, Int length) {
  const std::size_t size = type.bytes_for(length);
  std::byte* const bytes = size < kLargeObjectBytes
                               ? prebuilt_.allocate(size)
                               : large_prebuilt_.emplace_back(allocate_zeroed(size)).get();
  std::memset(bytes, 0, size);
  return initialize(bytes, type, length, Header::kWatched | Header::kPrebuilt);
}

void Heap::note_stores(Ref object, std::size_t offset, std::size_t size) {
  std::uint32_t flags = object.flags();
  if ((flags & Header::kWatched) == 0 || size == 0) return;
  if ((flags & Header::kLarge) != 0 && (*types_)[object.type()].is_array()) {
    LargeObject& large = LargeObject::of(object);
    large.is_dirty.resize((large.size / LargeObject::kCardBytes) + 1);
    if (large.dirty_cards.empty()) with_dirty_cards_.push_back(object);
    const std::size_t last = (offset + size - 1) / LargeObject::kCardBytes;
    for (std::size_t card = offset / LargeObject::kCardBytes; card <= last; ++card) {
      if (large.is_dirty[card]) continue;
      large.is_dirty[card] = true;
      large.dirty_cards.push_back(card);
    }
    return;
  }
  if ((flags & (Header::kPrebuilt | Header::kRooted)) == Header::kPrebuilt) {
    flags |= Header::kRooted;
    written_prebuilt_.push_back(object);
  }
  object.set_flags(flags & ~Header::kWatched);
  remembered_.push_back(object);
}

bool Heap::collect(ForwardRoots forward_roots, bool force_major) {
  is_due_ = false;
  force_major = std::exchange(is_major_due_, false) || force_major;
  ++counts_.minor_collections;
  Collector(*this).collect_nursery(forward_roots);
  empty_nursery();
  if (!force_major && !options_.stress && old_bytes() <= next_major_bytes_) return true;

  ++counts_.major_collections;
  std::vector<ChunkedSpace::Chunk> left_behind = old_.take_chunks();
  Collector(*this).collect_old_space(forward_roots);
  large_.sweep();
  plan_next_major();
  old_.recycle(std::move(left_behind), next_major_bytes_, options_.stress);
  return old_bytes() <= options_.max_bytes;
}

// Growing by a fixed factor keeps the copying in proportion to the allocation. Near the limit the
// step stays an eighth of it, so that a heap that is nearly full is not copied over and over.
void Heap::plan_next_major() {
  const std::size_t live = old_bytes();
  const std::size_t grown = std::max(kLeastMajorBytes, live + (live / 4 * 3));
  next_major_bytes_ =
      std::min(grown, std::max(options_.max_bytes, live + (options_.max_bytes / 8)));
}

void Heap::empty_nursery() {
  std::byte* const start = nursery_.get();
  const auto used = static_cast<std::size_t>(top_ - start);
  // Under stress, addresses are not used again for as long as possible.
  if (options_.stress && used < options_.nursery_bytes / 2) {
    std::memset(poisoned_to_, kPoisonByte, static_cast<std::size_t>(top_ - poisoned_to_));
    poisoned_to_ = top_;
    return;
  }
  std::memset(start, 0, used);
  top_ = poisoned_to_ = start;
  limit_ = options_.stress ? start : start + options_.nursery_bytes;
}

void Heap::reset() {
  for (const Ref object : written_prebuilt_) object.set_flags(Header::kWatched | Header::kPrebuilt);
  written_prebuilt_.clear();
  remembered_.clear();
  with_dirty_cards_.clear();
  for (Root& root : roots_) root.ref_ = {};
  large_.sweep();
  old_.recycle(old_.take_chunks(), kLeastMajorBytes, options_.stress);
  empty_nursery();
  plan_next_major();
  identities_ = {};
  is_due_ = is_major_due_ = false;
  if (options_.stress) limit_ = top_;
}

}  // namespace jitcode
