// The layouts of structs, classes, arrays, raw structs and vtables.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <jitcode/heap/object.hpp>
#include <jitcode/heap/scalar.hpp>

namespace jitcode {

struct Field {
  std::string name;
  Scalar scalar = Scalar::i64;
  std::uint32_t offset = 0;  // in the struct; for an array's, in one item
};

struct Type {
  enum class Shape : std::uint8_t { structure, array, raw };

  // Who said what the layout is.
  enum class Origin : std::uint8_t {
    declared,
    inferred,  // nobody: it was put together from the ops that use an undeclared descr
    literal,   // the items of an array constant
  };

  std::string name;
  Shape shape = Shape::structure;
  Origin origin = Origin::declared;
  // An array whose descr is never used on an item. While one is all zeros, it can become any type
  // whose items are no larger.
  bool may_be_retyped = false;
  TypeId base = TypeId::none;
  TypeRange family;  // itself and all that derive from it

  std::uint32_t size = 0;       // up to the end of the last field; of an array, up to the items
  std::uint32_t item_size = 0;  // of an array
  // Its own, not its base's. An array of scalars has one, with no name.
  std::vector<Field> fields;
  std::vector<std::uint32_t> ref_offsets;  // its base's too

  Int vtable = 0;                         // the raw address of a class's
  TypeId described_class = TypeId::none;  // if this is a vtable's layout

  [[nodiscard]] TypeId id() const { return family.first; }
  [[nodiscard]] bool is_array() const { return shape == Shape::array; }
  [[nodiscard]] bool has_scalar_items() const {
    return is_array() && fields.size() == 1 && fields[0].name.empty();
  }

  // Of an object with `length` items; a struct has none.
  [[nodiscard]] std::size_t bytes_for(Int length) const {
    const std::size_t exact = size + (static_cast<std::size_t>(length) * item_size);
    return exact < kSmallestObjectBytes ? kSmallestObjectBytes : round_up_to_words(exact);
  }

  [[nodiscard]] Int length_of(Ref object) const { return is_array() ? object.length(size) : 0; }
};

// Types must be added in preorder, each with all its fields before the next: that is what makes a
// family a range. References to types stay valid.
class TypeTable {
 public:
  TypeTable();

  Type& add_struct(std::string name, TypeId base = TypeId::none);
  Type& add_raw(std::string name, TypeId base = TypeId::none);
  Type& add_array(std::string name, std::uint32_t items_offset = kArrayItemsOffset);

  // Places `count` scalars after the last field of `type`, or of its items, aligned as C would.
  const Field& add_field(Type& type, std::string name, Scalar scalar, std::uint32_t count = 1);

  const Type& operator[](TypeId type) const { return *by_id_[static_cast<std::size_t>(type)]; }
  Type& operator[](TypeId type) { return *by_id_[static_cast<std::size_t>(type)]; }
  [[nodiscard]] TypeId next_id() const { return static_cast<TypeId>(by_id_.size()); }

  struct Found {
    const Type* owner = nullptr;
    const Field* field = nullptr;
  };

  // Looks in `type`, then in its bases.
  [[nodiscard]] Found find_field(TypeId type, std::string_view name) const;

  // Those of the bases first.
  [[nodiscard]] std::vector<const Field*> all_fields(TypeId type) const;

  // Of a raw struct, as C's sizeof would give it.
  [[nodiscard]] std::uint32_t padded_size(const Type& type) const;

 private:
  Type& add(std::string name, Type::Shape shape, TypeId base, std::uint32_t size);

  std::deque<Type> types_;
  std::vector<Type*> by_id_;
  absl::flat_hash_map<std::pair<TypeId, std::string>, std::uint32_t> field_numbers_;
  std::uint32_t item_end_ = 0;  // in the items of the newest array, before padding
  std::uint32_t item_alignment_ = 1;
};

}  // namespace jitcode
