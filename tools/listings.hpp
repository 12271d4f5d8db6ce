// A program's jitcodes in readable form, each decoded when it is first asked for.
#pragma once

#include <absl/container/node_hash_map.h>

#include <jitcode/interp/observer.hpp>

namespace jitcode {

class Listings {
 public:
  explicit Listings(const Bytecode& bytecode) : bytecode_(&bytecode) {}

  const Listing& operator[](std::uint32_t jitcode) {
    const auto [entry, is_new] = decoded_.try_emplace(jitcode);
    if (is_new) entry->second = decode(*bytecode_, bytecode_->jitcodes[jitcode]);
    return entry->second;
  }

  // The op at `position`, or the -live- there if the run ended before any op.
  const Instruction& at(Position position) {
    const Listing& listing = (*this)[position.jitcode];
    const std::uint32_t index = listing.index_at(position.offset);
    return listing.instructions[index == kNone ? 0 : index];
  }

 private:
  const Bytecode* bytecode_;
  absl::node_hash_map<std::uint32_t, Listing> decoded_;
};

}  // namespace jitcode
