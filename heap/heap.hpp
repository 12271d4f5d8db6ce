// A precise, generational, moving heap.
//
// Allocating never collects: it only makes a collection due, and the engine collects between ops,
// when every ref is in a register. So no op or native has to protect the refs that it holds.
//
// New objects are bumped into a nursery. A minor collection copies the survivors to the old space;
// a major one copies the old space and sweeps the large objects. Prebuilt objects never move.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <absl/functional/function_ref.h>
#include <boost/intrusive/list.hpp>

#include <jitcode/heap/identities.hpp>
#include <jitcode/heap/object.hpp>
#include <jitcode/heap/spaces.hpp>
#include <jitcode/heap/types.hpp>

namespace jitcode {

struct HeapOptions {
  std::size_t max_bytes = 0;  // of live objects
  std::size_t nursery_bytes = std::size_t{512} * 1024;
  // Each allocation makes both collections due, and what they leave behind is poisoned.
  bool stress = false;
};

// Given a ref, returns where its object is now.
using Forward = absl::FunctionRef<Ref(Ref)>;

inline void forward_word(Forward forward, Word& ref) {
  ref = to_word(forward(from_word<Ref>(ref)));
}

// Replaces each ref that the running code holds with what `Forward` gives for it, once.
using ForwardRoots = absl::FunctionRef<void(Forward)>;

class Heap;

// A ref held by C++ code, which follows its object through collections. Heap::reset makes it NULL.
class Root : public boost::intrusive::list_base_hook<
                 boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
 public:
  Root(Heap& heap, Ref ref);
  Root(const Root&) = delete;
  Root& operator=(const Root&) = delete;
  ~Root() = default;

  [[nodiscard]] Ref get() const { return ref_; }
  void set(Ref ref) { ref_ = ref; }

 private:
  friend class Heap;
  friend class Collector;
  Ref ref_;
};

class Heap {
 public:
  static constexpr std::size_t kLargeObjectBytes = std::size_t{32} * 1024;

  struct Counts {
    std::uint64_t minor_collections = 0;
    std::uint64_t major_collections = 0;
  };

  // This and the members that allocate throw std::bad_alloc if the host has no memory left.
  Heap(const TypeTable& types, HeapOptions options);

  // An object of `size` bytes, as Type::bytes_for gives them; NULL if the nursery has no room.
  Ref try_allocate(TypeId type, std::size_t size) {
    if (static_cast<std::size_t>(limit_ - top_) < size) return {};
    const Ref object(std::exchange(top_, top_ + size));
    store(object.at(0), type);
    return object;
  }

  // A zeroed object; NULL if it alone is over the limit. `length` is not negative.
  Ref allocate(const Type& type, Int length = 0);
  Ref allocate_prebuilt(const Type& type, Int length = 0);

  // The write barrier: whether the heap must be told before `value` is stored in `object`.
  [[nodiscard]] bool must_note_store(Ref object, Ref value) const {
    const std::uint32_t flags = object.flags();
    if ((flags & Header::kWatched) == 0) [[likely]]
      return false;
    return is_young(value) || (flags & Header::kPrebuilt) != 0;
  }

  // Tells the heap that refs may be stored in these bytes of `object`.
  void note_stores(Ref object, std::size_t offset, std::size_t size);

  void store_ref(Ref object, std::size_t offset, Ref value) {
    if (must_note_store(object, value)) note_stores(object, offset, sizeof value);
    store(object.at(offset), value);
  }

  [[nodiscard]] bool collection_is_due() const { return is_due_; }

  void make_major_collection_due() { is_due_ = is_major_due_ = true; }

  // Returns false if what is alive is over the limit.
  bool collect(ForwardRoots forward_roots, bool force_major = false);

  // Drops every object but the prebuilt ones, whose refs the caller must then set anew.
  void reset();

  Identities& identities() { return identities_; }

  [[nodiscard]] std::size_t old_bytes() const { return old_.size() + large_.size(); }
  [[nodiscard]] const HeapOptions& options() const { return options_; }
  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  friend class Root;
  friend class Collector;

  [[nodiscard]] bool is_young(Ref ref) const {
    return to_word(ref) - to_word(nursery_.get()) < options_.nursery_bytes;
  }
  void empty_nursery();
  void plan_next_major();

  // The nursery is zero from top_ on. limit_ is drawn back to send allocation the slow way.
  std::byte* top_ = nullptr;
  std::byte* limit_ = nullptr;
  OwnedBytes nursery_;
  HeapOptions options_;
  bool is_due_ = false;
  bool is_major_due_ = false;

  const TypeTable* types_;
  ChunkedSpace old_;
  LargeSpace large_;
  ChunkedSpace prebuilt_;
  std::vector<OwnedBytes> large_prebuilt_;
  std::size_t next_major_bytes_ = 0;

  std::vector<Ref> remembered_;        // may point into the nursery
  std::vector<Ref> with_dirty_cards_;  // the same, for large arrays
  std::vector<Ref> written_prebuilt_;  // may point anywhere
  boost::intrusive::list<Root, boost::intrusive::constant_time_size<false>> roots_;
  std::byte* poisoned_to_ = nullptr;
  Identities identities_;
  Counts counts_;
};

}  // namespace jitcode
