// What is known at a point in a Routine, as equations: "a is a copy of b", "a.x is in c".
#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <jitcode/interp/lowering/effects.hpp>

namespace jitcode {

// What a node computes, loads or tests.
struct Expression {
  Op op = Node::kNothing;  // none for a load
  Meaning meaning = Meaning::plain;
  ObjectAccess::Part part = ObjectAccess::Part::field;
  TypeId owner = TypeId::none;
  std::uint32_t offset = 0;
  std::array<Input, 2> operands;

  // The variable itself.
  static Expression of(const Input& variable) {
    return {.op = Op::int_copy, .operands = {variable}};
  }

  bool operator==(const Expression&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Expression& self) {
    return Hash::combine(std::move(hash), self.op, self.offset, self.operands[0].bits,
                         self.operands[1].bits);
  }
};

// Numbers the facts as they turn up, so that a set of them is a few words. When the numbers run
// out, nothing more is learnt.
class Facts {
 public:
  using Set = std::bitset<1024>;

  explicit Facts(std::size_t variable_count) : variables_(variable_count) {}

  // `access` is that of a load.
  void learn(Set& known, const Expression& expression, const Input& value,
             const std::optional<ObjectAccess>& access = {});

  [[nodiscard]] std::optional<Input> value_of(const Set& known, const Expression& expression) const;

  // A pure expression whose value is in `variable`, or null.
  [[nodiscard]] const Expression* origin_of(const Set& known, Variable variable) const;

  void forget_variable(Set& known, Variable variable) const { known &= ~variables_[variable].in; }
  void forget_memory(Set& known) const { known &= ~on_memory_; }

  // Forgets the loads that a store may change.
  void forget_aliases(Set& known, const ObjectAccess& store) const;

 private:
  using Numbers = boost::container::small_vector<std::uint16_t, 2>;

  struct Fact {
    Expression expression;
    Input value;
  };

  struct OfVariable {
    Set in;
    Numbers copied_from;
    Numbers computed_by;
  };

  std::vector<Fact> facts_;
  std::vector<OfVariable> variables_;
  absl::flat_hash_map<Expression, Numbers> by_expression_;
  std::vector<std::pair<std::uint16_t, ObjectAccess>> loads_;
  Set on_memory_;
};

}  // namespace jitcode
