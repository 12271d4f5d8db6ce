#include <jitcode/heap/identities.hpp>

#include <utility>

namespace jitcode {

Int Identities::number_of(Ref object) {
  const auto [entry, is_new] = numbers_.emplace(to_word(object), last_ + 1);
  if (is_new) objects_.emplace(++last_, object);
  return entry->second;
}

Ref Identities::object_with(Int number) const {
  const auto found = objects_.find(number);
  return found == objects_.end() ? Ref() : found->second;
}

void Identities::place(Int number, Ref object) {
  if (object.is_null()) return;
  numbers_.emplace(to_word(object), number);
  objects_.emplace(number, object);
}

void Identities::follow_minor_collection(Survivor survivor) {
  while (last_at_collection_ < last_) {
    const Int number = ++last_at_collection_;
    const Ref before = objects_.extract(number).mapped();
    numbers_.erase(to_word(before));
    place(number, survivor(before));
  }
}

void Identities::follow_major_collection(Survivor survivor) {
  numbers_.clear();
  for (const auto& [number, before] : std::exchange(objects_, {})) {
    place(number, survivor(before));
  }
}

}  // namespace jitcode
