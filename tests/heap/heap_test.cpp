// The collector against a model that is plain C++ vectors.
#include <deque>
#include <map>
#include <random>
#include <span>

#include <absl/container/flat_hash_map.h>

#include <jitcode/heap/heap.hpp>

#include "support/catch.hpp"

namespace jitcode {
namespace {

constexpr std::size_t kPlenty = std::size_t{1} << 30;

void no_roots(Forward /*forward*/) {}

// Arrays whose items have a ref and a number. The first item's number identifies the array.
struct Nodes {
  TypeTable types;
  Type* type = &types.add_array("node");

  Nodes() {
    types.add_field(*type, "number", Scalar::i64);
    types.add_field(*type, "next", Scalar::ref);
  }

  [[nodiscard]] std::size_t link_offset(std::size_t item) const {
    return type->size + (item * type->item_size) + 8;
  }
  [[nodiscard]] Int number_of(Ref node) const { return load<Int>(node.at(type->size)); }
};

class Model : Nodes {
 public:
  Model(HeapOptions options, unsigned seed) : heap_(types, options), random_(seed) {
    for (Ref& prebuilt : std::span(held_).first(kPrebuilt))
      prebuilt = record(heap_.allocate_prebuilt(*type, 3));
  }

  void step() {
    const Ref source = pick();
    if (random_() % 3 == 0 || source.is_null()) {
      const Int length = random_() % 60 == 0 ? 2500 : 1 + static_cast<Int>(random_() % 4);
      held_.at(kPrebuilt + (random_() % (held_.size() - kPrebuilt))) =
          record(heap_.allocate(*type, length));
    } else {
      std::vector<Int>& links = links_[static_cast<std::size_t>(number_of(source))];
      const std::size_t item = random_() % links.size();
      const Ref target = pick();
      heap_.store_ref(source, link_offset(item), target);
      links[item] = target.is_null() ? -1 : number_of(target);
    }
    if (!heap_.collection_is_due()) return;
    heap_.collect([&](Forward forward) { std::ranges::transform(held_, held_.begin(), forward); },
                  random_() % 8 == 0);
    REQUIRE(agrees());
    REQUIRE(is_sound());
  }

  // Right after a collection: each object is out of the nursery, is watched by the write barrier,
  // has a clean header, and overlaps no other.
  [[nodiscard]] bool is_sound() const {
    std::map<Word, Ref> objects;
    for (std::vector<Ref> pending(held_.begin(), held_.end()); !pending.empty();) {
      const Ref node = pending.back();
      pending.pop_back();
      if (node.is_null() || !objects.emplace(to_word(node), node).second) continue;
      for (std::size_t item = 0; std::cmp_less(item, type->length_of(node)); ++item)
        pending.push_back(load<Ref>(node.at(link_offset(item))));
    }
    Word end = 0;
    return std::ranges::all_of(objects, [&](const std::pair<const Word, Ref>& entry) {
      const auto& [address, node] = entry;
      const bool is_prebuilt = (node.flags() & Header::kPrebuilt) != 0;
      const bool is_young = !is_prebuilt && heap_.must_note_store(node, node);
      const bool is_apart =
          std::exchange(end, address + type->bytes_for(type->length_of(node))) <= address;
      return node.type() == type->id() && is_apart && !is_young &&
             (node.flags() & (Header::kWatched | Header::kForwarded)) == Header::kWatched;
    });
  }

  // Whether all that can be reached has the model's links, and exists only once.
  [[nodiscard]] bool agrees() const {
    absl::flat_hash_map<Int, Ref> seen;
    for (std::vector<Ref> pending(held_.begin(), held_.end()); !pending.empty();) {
      const Ref node = pending.back();
      pending.pop_back();
      if (node.is_null()) continue;
      const auto [first, is_new] = seen.emplace(number_of(node), node);
      if (first->second != node) return false;
      const std::vector<Int>& links = links_.at(static_cast<std::size_t>(number_of(node)));
      for (std::size_t item = 0; is_new && item < links.size(); ++item) {
        const Ref next = pending.emplace_back(load<Ref>(node.at(link_offset(item))));
        if ((next.is_null() ? -1 : number_of(next)) != links[item]) return false;
      }
    }
    return true;
  }

  [[nodiscard]] const Heap& heap() const { return heap_; }

 private:
  static constexpr std::size_t kPrebuilt = 2;

  Ref pick() { return held_.at(random_() % held_.size()); }

  Ref record(Ref node) {
    store(node.at(type->size), std::ssize(links_));
    links_.emplace_back(type->length_of(node), -1);
    return node;
  }

  Heap heap_;
  std::mt19937 random_;
  std::array<Ref, 12> held_{};
  std::vector<std::vector<Int>> links_;
};

TEST_CASE("collections keep the graph of objects") {
  const std::size_t nursery =
      GENERATE(as<std::size_t>(), 16, 40, 64, 200, 1000, 4096, 40'000, 65536);
  const bool stress = GENERATE(false, true);
  CAPTURE(nursery, stress);
  Model model({kPlenty, nursery, stress}, static_cast<unsigned>(nursery));
  for (int step = 0; step < (stress || nursery < 1000 ? 300 : 6000); ++step) model.step();
  CHECK(model.agrees());
  CHECK(model.heap().counts().minor_collections > 0);
}

TEST_CASE("under stress every object moves at each allocation, and leaves poison") {
  const Nodes nodes;
  Heap heap(nodes.types, {.max_bytes = kPlenty, .stress = true});
  const Root root(heap, heap.allocate(*nodes.type, 1));
  store(root.get().at(nodes.type->size), Int{77});
  for (int round = 0; round < 50; ++round) {
    const Ref before = root.get();
    heap.allocate(*nodes.type, 1);
    REQUIRE(heap.collection_is_due());
    heap.collect(no_roots);
    REQUIRE(root.get() != before);
    REQUIRE(nodes.number_of(root.get()) == 77);
    REQUIRE(to_word(nodes.number_of(before)) == 0xDDDD'DDDD'DDDD'DDDD);
  }
}

TEST_CASE("the limit is on what is alive") {
  const Nodes nodes;
  Heap heap(nodes.types, {.max_bytes = 1 << 20});
  CHECK(heap.allocate(*nodes.type, std::numeric_limits<Int>::max()).is_null());
  const Int length = GENERATE(10, 10'000);
  const auto size = nodes.type->bytes_for(length);
  for (std::size_t garbage = 0; garbage < 20 << 20; garbage += size) {
    heap.allocate(*nodes.type, length);
    if (heap.collection_is_due()) REQUIRE(heap.collect(no_roots));
  }
  std::deque<Root> kept;
  while (!heap.collection_is_due() || heap.collect(no_roots))
    kept.emplace_back(heap, heap.allocate(*nodes.type, length));
  CHECK(kept.size() * size > 1 << 20);
  CHECK(kept.size() * size < 3 << 19);
}

TEST_CASE("fields are laid out as in C, and a family is a range") {
  TypeTable types;
  Type& base = types.add_struct("base");
  CHECK(types.add_field(base, "a", Scalar::u8).offset == 8);
  CHECK(types.add_field(base, "b", Scalar::i32).offset == 12);
  CHECK(types.add_field(base, "c", Scalar::i16).offset == 16);
  Type& derived = types.add_struct("derived", base.id());
  CHECK(types.add_field(derived, "d", Scalar::ref).offset == 24);
  Type& items = types.add_array("items");
  types.add_field(items, "key", Scalar::i32);
  types.add_field(items, "flag", Scalar::u8);
  CHECK(items.item_size == 8);
  CHECK(base.family.contains(derived.id()));
  CHECK_FALSE(derived.family.contains(base.id()));
  CHECK_FALSE(base.family.contains(items.id()));
}

}  // namespace
}  // namespace jitcode
