#include <jitcode/heap/types.hpp>

#include <algorithm>

namespace jitcode {
namespace {

std::uint32_t align(std::uint32_t offset, std::uint32_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

}  // namespace

TypeTable::TypeTable() { add("raw memory", Type::Shape::raw, TypeId::none, 0); }

Type& TypeTable::add(std::string name, Type::Shape shape, TypeId base, std::uint32_t size) {
  Type& type = types_.emplace_back();
  type.name = std::move(name);
  type.shape = shape;
  type.base = base;
  type.family = {next_id(), 1};
  type.size = size;
  by_id_.push_back(&type);
  if (base != TypeId::none) {
    type.size = (*this)[base].size;
    type.ref_offsets = (*this)[base].ref_offsets;
  }
  for (TypeId above = base; above != TypeId::none; above = (*this)[above].base) {
    ++(*this)[above].family.count;
  }
  return type;
}

Type& TypeTable::add_struct(std::string name, TypeId base) {
  return add(std::move(name), Type::Shape::structure, base, kHeaderBytes);
}

Type& TypeTable::add_raw(std::string name, TypeId base) {
  return add(std::move(name), Type::Shape::raw, base, 0);
}

Type& TypeTable::add_array(std::string name, std::uint32_t items_offset) {
  item_end_ = 0;
  item_alignment_ = 1;
  return add(std::move(name), Type::Shape::array, TypeId::none, items_offset);
}

const Field& TypeTable::add_field(Type& type, std::string name, Scalar scalar,
                                  std::uint32_t count) {
  std::uint32_t& end = type.is_array() ? item_end_ : type.size;
  const std::uint32_t offset = align(end, size_of(scalar));
  end = offset + (size_of(scalar) * count);
  if (type.is_array()) {
    item_alignment_ = std::max(item_alignment_, size_of(scalar));
    type.item_size = align(end, item_alignment_);
  }
  if (scalar == Scalar::ref) type.ref_offsets.push_back(offset);
  field_numbers_.emplace(std::pair(type.id(), name), type.fields.size());
  return type.fields.emplace_back(Field{std::move(name), scalar, offset});
}

TypeTable::Found TypeTable::find_field(TypeId type, std::string_view name) const {
  for (std::pair key(type, std::string(name)); key.first != TypeId::none;
       key.first = (*this)[key.first].base) {
    if (const auto number = field_numbers_.find(key); number != field_numbers_.end()) {
      const Type& owner = (*this)[key.first];
      return {&owner, &owner.fields[number->second]};
    }
  }
  return {};
}

std::vector<const Field*> TypeTable::all_fields(TypeId type) const {
  if (type == TypeId::none) return {};
  std::vector<const Field*> fields = all_fields((*this)[type].base);
  for (const Field& field : (*this)[type].fields) fields.push_back(&field);
  return fields;
}

std::uint32_t TypeTable::padded_size(const Type& type) const {
  std::uint32_t alignment = 1;
  for (const Field* field : all_fields(type.id()))
    alignment = std::max(alignment, size_of(field->scalar));
  return align(type.size, alignment);
}

}  // namespace jitcode
