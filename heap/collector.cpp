#include <jitcode/heap/collector.hpp>

#include <algorithm>

namespace jitcode {
namespace {

// NULL if the object was not copied.
Ref copy_of(Ref object) {
  return (object.flags() & Header::kForwarded) != 0 ? load<Ref>(object.at(kHeaderBytes)) : Ref();
}

}  // namespace

inline Ref Collector::copy(Ref object) {
  if ((object.flags() & Header::kForwarded) != 0) return load<Ref>(object.at(kHeaderBytes));
  const Type& type = (*heap_->types_)[object.type()];
  const std::size_t size = type.bytes_for(type.length_of(object));
  const Ref moved(heap_->old_.allocate(size));
  std::memcpy(moved.at(0), object.at(0), size);
  moved.set_flags(object.flags() | Header::kWatched);
  object.set_flags(Header::kForwarded);
  store(object.at(kHeaderBytes), moved);
  return moved;
}

template <class Move>
void Collector::scan_items(Ref array, const Type& type, std::size_t first, std::size_t end,
                           Move move) {
  for (std::size_t item = first; item < end; ++item) {
    for (const std::uint32_t offset : type.ref_offsets) {
      std::byte* const slot = array.at(type.size + (item * type.item_size) + offset);
      store(slot, move(load<Ref>(slot)));
    }
  }
}

// Returns the object's size.
template <class Move>
std::size_t Collector::scan(Ref object, Move move) {
  const Type& type = (*heap_->types_)[object.type()];
  const Int length = type.length_of(object);
  if (!type.is_array()) {
    for (const std::uint32_t offset : type.ref_offsets)
      store(object.at(offset), move(load<Ref>(object.at(offset))));
  } else if (!type.ref_offsets.empty()) {
    scan_items(object, type, 0, static_cast<std::size_t>(length), move);
  }
  return type.bytes_for(length);
}

template <class Move>
void Collector::scan_dirty_cards(Ref array, Move move) {
  const Type& type = (*heap_->types_)[array.type()];
  const auto length = static_cast<std::size_t>(type.length_of(array));
  const auto item_at = [&](std::size_t offset) {
    return (std::max<std::size_t>(offset, type.size) - type.size) / type.item_size;
  };
  LargeObject& large = LargeObject::of(array);
  for (const std::size_t card : large.dirty_cards) {
    large.is_dirty[card] = false;
    const std::size_t start = card * LargeObject::kCardBytes;
    scan_items(array, type, item_at(start),
               std::min(length, item_at(start + LargeObject::kCardBytes - 1) + 1), move);
  }
  large.dirty_cards.clear();
}

template <class Move>
void Collector::trace(ForwardRoots forward_roots, Move move) {
  forward_roots(move);
  for (Root& root : heap_->roots_) root.ref_ = move(root.ref_);
  while (true) {
    heap_->old_.scan(scanned_, [&](Ref object) { return scan(object, move); });
    if (unscanned_large_.empty()) return;
    for (const Ref large : std::exchange(unscanned_large_, {})) scan(large, move);
  }
}

void Collector::collect_nursery(ForwardRoots forward_roots) {
  const auto move = [this](Ref ref) { return heap_->is_young(ref) ? copy(ref) : ref; };
  for (const Ref object : heap_->remembered_) {
    object.set_flags(object.flags() | Header::kWatched);
    scan(object, move);
  }
  heap_->remembered_.clear();
  for (const Ref array : heap_->with_dirty_cards_) scan_dirty_cards(array, move);
  heap_->with_dirty_cards_.clear();
  trace(forward_roots, move);
  heap_->identities_.follow_minor_collection(
      [this](Ref object) { return heap_->is_young(object) ? copy_of(object) : object; });
}

void Collector::collect_old_space(ForwardRoots forward_roots) {
  const auto move = [this](Ref ref) {
    if (!ref.is_object()) return ref;
    const std::uint32_t flags = ref.flags();
    if ((flags & (Header::kPrebuilt | Header::kLarge)) == 0) return copy(ref);
    if ((flags & Header::kLarge) != 0 && !std::exchange(LargeObject::of(ref).is_marked, true)) {
      unscanned_large_.push_back(ref);
    }
    return ref;
  };
  for (const Ref object : heap_->written_prebuilt_) scan(object, move);
  trace(forward_roots, move);
  heap_->identities_.follow_major_collection([](Ref object) {
    if ((object.flags() & Header::kLarge) != 0)
      return LargeObject::of(object).is_marked ? object : Ref();
    return (object.flags() & Header::kPrebuilt) != 0 ? object : copy_of(object);
  });
}

}  // namespace jitcode
