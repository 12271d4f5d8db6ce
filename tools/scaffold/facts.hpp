// All that the tests of a scenario read, sorted by what it is a part of.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include <jitcode/tools/scaffold/path.hpp>

namespace jitcode::scaffold {

// An object, block or class: its test, or kNone if all tests share it; and its identity.
struct Thing {
  std::uint32_t test = kNone;
  InputId identity = kNone;

  auto operator<=>(const Thing&) const = default;
};

class Facts {
 public:
  Facts(const Inputs& inputs, const std::vector<Path>& tests);

  [[nodiscard]] Thing thing(std::uint32_t test, InputId identity) const {
    return {(*inputs_)[identity].is_shared ? kNone : test, identity};
  }
  [[nodiscard]] Thing target(std::uint32_t test, const Reading& pointer) const {
    return thing(test, inputs_->with_identity(pointer.value));
  }

  // With no identity: the arguments and callees' outcomes of a test, or the constants.
  [[nodiscard]] std::span<const Reading> parts(Thing thing) const;
  [[nodiscard]] const Reading* part(Thing thing, Source source) const;
  [[nodiscard]] bool has(Thing thing, Trait trait) const;

  // How many places hold a pointer to it.
  [[nodiscard]] int references(Thing thing) const;

  // In a fixed order, with those that are shared first.
  [[nodiscard]] std::vector<Thing> classes() const;

 private:
  const Inputs* inputs_;
  std::map<Thing, std::vector<Reading>> parts_;
  std::map<Thing, int> references_;
  std::set<Thing> classes_;
};

// The names that a scenario gives. Types, objects and functions share them.
class Names {
 public:
  explicit Names(const Program& program);

  // `wanted`, with a number after it if it is taken.
  std::string take(const std::string& wanted);

 private:
  absl::flat_hash_map<std::string, int> taken_;  // and the last number tried
};

}  // namespace jitcode::scaffold
