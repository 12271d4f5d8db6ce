// One copying collection, after Cheney: the objects that have been copied are themselves the queue
// of those still to be scanned, so a long list needs no stack.
#pragma once

#include <vector>

#include <jitcode/heap/heap.hpp>

namespace jitcode {

class Collector {
 public:
  explicit Collector(Heap& heap) : heap_(&heap), scanned_(heap.old_.end()) {}

  void collect_nursery(ForwardRoots forward_roots);

  // The nursery is empty, and the old space's chunks have been taken from it.
  void collect_old_space(ForwardRoots forward_roots);

 private:
  Ref copy(Ref object);

  template <class Move>
  void scan_items(Ref array, const Type& type, std::size_t first, std::size_t end, Move move);
  template <class Move>
  std::size_t scan(Ref object, Move move);
  template <class Move>
  void scan_dirty_cards(Ref array, Move move);
  template <class Move>
  void trace(ForwardRoots forward_roots, Move move);

  Heap* heap_;
  ChunkedSpace::Position scanned_;
  std::vector<Ref> unscanned_large_;
};

}  // namespace jitcode
