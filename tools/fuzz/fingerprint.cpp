#include <jitcode/tools/fuzz/fingerprint.hpp>

namespace jitcode::fuzz {

void Fingerprint::add(const Outcome& outcome) {
  add(static_cast<Word>(outcome.status));
  if (outcome.status == Outcome::Status::stopped) {
    add(static_cast<Word>(outcome.fault.trap));
    add(std::hash<std::string>()(outcome.fault.message));
  }
  if (outcome.status == Outcome::Status::raised) add(std::bit_cast<Word>(outcome.origin));
  for (const Position& frame : outcome.backtrace) add(std::bit_cast<Word>(frame));
}

void Fingerprint::add(const Cpu& cpu, std::span<const Value> values, std::size_t most_objects) {
  met_.clear();
  numbers_.clear();
  for (const Value& value : values) {
    add(static_cast<Word>(value.kind));
    if (value.kind == Kind::ref) {
      add_ref(value.as<Ref>());
    } else {
      add(value.bits);
    }
  }
  for (std::size_t next = 0; next < met_.size() && next < most_objects; ++next)
    add_object(cpu, met_[next]);
}

void Fingerprint::add_raw_memory(const Cpu& cpu) {
  for (const Int address : writable_blocks(cpu)) {
    const RawMemory::Block& block = *cpu.raw.block_of(RawAddress(address));
    add(to_word(address));
    add_bytes(block.bytes, block.size);
  }
}

void Fingerprint::add_bytes(const std::byte* bytes, std::size_t size) {
  for (; size >= sizeof(Word); bytes += sizeof(Word), size -= sizeof(Word)) add(load<Word>(bytes));
  for (; size > 0; --size) add(static_cast<Word>(*bytes++));
}

void Fingerprint::add_ref(Ref ref) {
  if (!ref.is_object()) return add(to_word(ref));
  const auto [number, is_new] = numbers_.emplace(to_word(ref), met_.size());
  if (is_new) met_.push_back(ref);
  add(Ref::kMaxUnknown + 1 + number->second);
}

void Fingerprint::add_object(const Cpu& cpu, Ref object) {
  add(static_cast<Word>(object.type()));
  const Type& type = cpu.type_of(object);
  const auto length = static_cast<std::size_t>(type.length_of(object));
  std::size_t done = kHeaderBytes;
  const std::size_t groups = !type.is_array() ? 1 : type.ref_offsets.empty() ? 0 : length;
  for (std::size_t item = 0; item < groups; ++item) {
    for (const std::uint32_t offset : type.ref_offsets) {
      const std::size_t at = offset + (type.is_array() ? type.size + (item * type.item_size) : 0);
      add_bytes(object.at(done), at - done);
      add_ref(load<Ref>(object.at(at)));
      done = at + sizeof(Ref);
    }
  }
  add_bytes(object.at(done), type.size + (length * type.item_size) - done);
}

std::vector<Int> writable_blocks(const Cpu& cpu) {
  std::vector<Int> addresses;
  for (std::uint32_t index = RawMemory::kFirstImageBlock;; ++index) {
    std::uint32_t number = index;
    while (cpu.raw.was_freed({number, 0})) number += RawMemory::kMaxBlocks;
    const RawMemory::Block* const block = cpu.raw.block_of({number, 0});
    if (block == nullptr && number == index) return addresses;
    if (block != nullptr && !block->is_read_only) addresses.push_back(RawAddress(number, 0).bits());
  }
}

}  // namespace jitcode::fuzz
