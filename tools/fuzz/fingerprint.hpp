// A hash of all that a run left, which is the same wherever the objects lie. It is many times
// quicker than a Snapshot, which is then only needed to say what differs.
#pragma once

#include <span>
#include <vector>

#include <jitcode/tools/bridge/recording.hpp>

namespace jitcode::fuzz {

class Fingerprint {
 public:
  void restart() { hash_ = 1; }
  void add(Word word) { hash_ = (std::rotl(hash_, 23) ^ word) * 0x9E37'79B9'7F4A'7C15; }
  void add(const Outcome& outcome);

  // With the objects that they reach, nearest first, as far as `most_objects`.
  void add(const Cpu& cpu, std::span<const Value> values, std::size_t most_objects);
  void add_raw_memory(const Cpu& cpu);

  [[nodiscard]] Word hash() const { return hash_; }

 private:
  void add_bytes(const std::byte* bytes, std::size_t size);
  void add_ref(Ref ref);
  void add_object(const Cpu& cpu, Ref object);

  Word hash_ = 1;
  std::vector<Ref> met_;
  absl::flat_hash_map<Word, std::size_t> numbers_;
};

// The addresses of the live blocks that a run can write to.
std::vector<Int> writable_blocks(const Cpu& cpu);

}  // namespace jitcode::fuzz
