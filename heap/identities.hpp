// Numbers that stay with objects when they move, for ids, identity hashes and weakrefs. An object
// gets the next number when it is first asked for one, so no address shows. A number is never given
// out twice, and does not keep its object alive.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <jitcode/heap/object.hpp>

namespace jitcode {

class Identities {
 public:
  // Given an object from before a collection, returns where it is now, or NULL if it died.
  using Survivor = absl::FunctionRef<Ref(Ref)>;

  // Counts from 1.
  Int number_of(Ref object);

  // NULL if there is none, or no longer.
  [[nodiscard]] Ref object_with(Int number) const;

  // Only an object that was numbered since the last collection can have been in the nursery.
  void follow_minor_collection(Survivor survivor);
  void follow_major_collection(Survivor survivor);

 private:
  void place(Int number, Ref object);

  absl::flat_hash_map<Word, Int> numbers_;
  absl::flat_hash_map<Int, Ref> objects_;
  Int last_ = 0;
  Int last_at_collection_ = 0;
};

}  // namespace jitcode
