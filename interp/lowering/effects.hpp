// What a node does, as far as passes and forms need to know.
#pragma once

#include <optional>

#include <jitcode/interp/lowering/routine.hpp>
#include <jitcode/runtime/calls.hpp>

namespace jitcode {

// A look at the object in a node's first input.
struct ObjectAccess {
  enum class Part : std::uint8_t {
    field,
    item,
    interior,
    character,
    // These never change.
    length,
    string_length,
    vtable,
    class_slot,
  };

  Part part = Part::field;
  bool writes = false;  // its last input
  // An object of another type may pass too, and then has its bytes elsewhere.
  bool is_open = false;
  Scalar scalar = Scalar::i64;
  TypeRange types;
  std::uint32_t offset = 0;  // of a field in its struct, item or vtable
  std::uint32_t item_size = 0;

  [[nodiscard]] bool has_index() const { return part >= Part::item && part <= Part::character; }
  [[nodiscard]] bool is_mutable() const { return part <= Part::character; }
};

class Effects {
 public:
  explicit Effects(const Program& program);

  [[nodiscard]] std::optional<ObjectAccess> access_of(const Node& node) const;

  // Whether it neither allocates nor changes an object, but for the store that `access_of` tells.
  [[nodiscard]] bool is_contained(const Node& node) const;

  // Whether it cannot trap, jump or change anything but its result.
  [[nodiscard]] bool can_be_dropped(const Node& node) const;

  // Then no object has a layout that the linker inferred, or changes its type.
  [[nodiscard]] bool are_all_types_declared() const { return are_all_types_declared_; }

  // Whether each class has its type's number for `subclassrange_min`, as it has unless it says
  // otherwise.
  [[nodiscard]] bool are_classes_numbered() const { return are_classes_numbered_; }

 private:
  [[nodiscard]] std::optional<ObjectAccess> access_by_descr(const Node& node) const;

  const Program* program_;
  bool are_all_types_declared_ = true;
  bool are_classes_numbered_ = true;
};

// Of a class that is declared.
const std::byte* vtable_bytes(const Program& program, const Type& type);

// The inputs that its meaning has a use for: not a function that is known, nor arguments in place.
std::span<const Input> operands_of(const Node& node);

// Void if it has none.
inline Kind result_kind(const Node& node) { return info(node.op).written_kind(); }

// Whether its outcome follows from its operands alone.
bool is_pure(const Node& node);

// The outcome of a pure node whose operands are constants; nothing if not, or if it traps.
std::optional<Flow> evaluate(const Node& node);

inline bool makes_struct(const Node& node) {
  return node.op == Op::new_ || node.op == Op::new_with_vtable;
}

// The declared class that a branch tests an instance for, or null.
const Type* tested_class(const Program& program, const Node& node);

// The jitcode that a call always runs, or kNone.
std::uint32_t known_callee(const Program& program, const Node& call);

// The function that a call always goes to, with no stub in between, or null.
const Function* known_function(const Program& program, const Node& call);

}  // namespace jitcode
