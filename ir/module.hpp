// A module as it was read: its jitcodes, and the tables that they share.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <jitcode/ir/declarations.hpp>
#include <jitcode/ir/descr.hpp>
#include <jitcode/ir/listing.hpp>
#include <jitcode/ir/literal.hpp>
#include <jitcode/ir/source.hpp>

namespace jitcode {

// Operands that are parsed once for each distinct text. The same text need not be the same
// constant or descr; telling them apart is the linker's job.
template <class Value, Value (*kRead)(std::string_view, Location)>
class Pool {
 public:
  // Throws SyntaxError.
  std::uint32_t intern(std::string_view text, Location location) {
    if (const auto known = indexes_.find(text); known != indexes_.end()) return known->second;
    entries_.push_back(std::make_unique<Entry>(Entry{std::string(text), kRead(text, location)}));
    return indexes_[entries_.back()->text] = size() - 1;
  }

  [[nodiscard]] const Value& operator[](std::uint32_t index) const {
    return entries_[index]->value;
  }
  [[nodiscard]] const std::string& text(std::uint32_t index) const { return entries_[index]->text; }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }

  [[nodiscard]] std::uint32_t find(std::string_view text) const {
    const auto known = indexes_.find(text);
    return known == indexes_.end() ? kNone : known->second;
  }

 private:
  struct Entry {
    std::string text;
    Value value;
  };

  std::vector<std::unique_ptr<Entry>> entries_;
  absl::flat_hash_map<std::string_view, std::uint32_t> indexes_;
};

// What a module keeps, unchanged, when it is assembled.
struct ModuleTables {
  Sources sources;
  Pool<Literal, read_constant> constants;  // by their text after the `$`
  Pool<DescrText, read_descr> descrs;
  Declarations declarations;
};

struct Module : ModuleTables {
  std::vector<Listing> listings;
};

}  // namespace jitcode
