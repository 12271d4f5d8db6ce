// A dump does not say which class derives from which. But a run shows that an object has the
// fields of some classes, and is or is not an instance of others; this finds a tree that fits.
#pragma once

#include <compare>
#include <map>
#include <optional>
#include <set>
#include <span>

#include <jitcode/tools/scaffold/path.hpp>

namespace jitcode::scaffold {

// An Owner; or after those, the constant that an `isinstance` or `except` checks against.
using Ancestor = std::uint32_t;

// What one class must be.
struct Lineage {
  std::set<Ancestor> is;
  std::set<Ancestor> is_not;
  bool has_vtable = false;
  bool has_no_vtable = false;

  // Ignores a reading that is not about this.
  void add(const Input& input, Word value, const Code& code);

  auto operator<=>(const Lineage&) const = default;
};

// From each ancestor to its base, or kNone.
using Tree = std::map<Ancestor, Ancestor>;

// Nothing if single inheritance cannot do it.
std::optional<Tree> find_tree(std::span<const Lineage> lineages, const Code& code);

// Whether its name says that many classes derive from it.
bool sounds_like_base(const Owner& owner);

// Tests that can stand in one scenario: they see the same constants, and one tree fits them all.
class Agreement {
 public:
  Agreement(const Code& code, const Inputs& inputs) : code_(&code), inputs_(&inputs) {}

  // Returns false, and changes nothing, if the path does not go with the others.
  bool admit(const Path& path);

  [[nodiscard]] const Choices& shared() const { return shared_; }

 private:
  const Code* code_;
  const Inputs* inputs_;
  Choices shared_;
  std::map<InputId, Lineage> of_shared_classes_;
  std::set<Lineage> lineages_;
};

}  // namespace jitcode::scaffold
