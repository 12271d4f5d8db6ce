#include <jitcode/runtime/access.hpp>

#include <fmt/core.h>

namespace jitcode {
namespace {

bool is_open(const Type& type) {
  return type.shape == Type::Shape::structure && type.origin == Type::Origin::inferred;
}

Place find_cell(Cpu& cpu, Ref object, const FieldDescr& descr, Access access) {
  const Ref first = load<Ref>(object.at(OpenField::kCellsOffset));
  Ref cell = first;
  while (!cell.is_null() && load<Word>(cell.at(OpenField::kNumberOffset)) != descr.open_field) {
    cell = load<Ref>(cell.at(OpenField::kNextOffset));
  }
  if (cell.is_null() && access == Access::write) {
    cell = cpu.allocate(cpu.program.types[descr.kind == Kind::ref ? kRefCellType : kWordCellType]);
    if (cell.is_null()) return {};
    store(cell.at(OpenField::kNumberOffset), Word{descr.open_field});
    cpu.heap.store_ref(cell, OpenField::kNextOffset, first);
    cpu.heap.store_ref(object, OpenField::kCellsOffset, cell);
  }
  return cell.is_null() ? Place() : Place(cell, OpenField::kValueOffset, descr.scalar);
}

// The object is of another type than the descr, and at most one of the two is declared.
void stop_at_mismatch(Cpu& cpu, const Type& type, const FieldDescr& descr) {
  if (descr.declared_owner != nullptr && type.origin == Type::Origin::inferred) {
    cpu.stop(
        Trap::unbound,
        fmt::format("it is not known whether {} is a `{}`", type.name, descr.declared_owner->name),
        advice_to_declare(type));
  } else if (descr.declared_owner == nullptr && type.origin == Type::Origin::declared) {
    cpu.stop(Trap::unbound,
             fmt::format("it is not known whether a `{}` has {}", type.name, descr.text),
             fmt::format("declare the type that owns the field, or add `.bind {} = {}.some_field`",
                         descr.text, type.name));
  } else {
    cpu.stop(Trap::type, fmt::format("a `{}` has no {}", type.name, descr.text));
  }
}

// Two declared types are distinct, and so are two undeclared descrs. But nothing says that an
// undeclared one is not the declared one, so there the array's own layout decides.
bool may_be_same(const Type& type, const Type& other) {
  return &type == &other || type.origin != other.origin;
}

const Type* accepted_array(Cpu& cpu, Ref array, const ArrayDescr& descr) {
  const Type* const type = array_type(cpu, array);
  if (type == nullptr || may_be_same(*type, *descr.type)) return type;
  cpu.stop(Trap::type,
           fmt::format("the array is a `{}`, not a `{}`", type->name, descr.type->name));
  return nullptr;
}

bool have_same_items(const Type& type, const Type& other) {
  return &type == &other ||
         (type.has_scalar_items() && other.has_scalar_items() && may_be_same(type, other) &&
          kind_of(type.fields[0].scalar) == kind_of(other.fields[0].scalar));
}

}  // namespace

std::string advice_to_declare(const Type& type) {
  const std::string_view directive = type.is_array()    ? ".array"
                                     : type.vtable != 0 ? ".class"
                                                        : ".struct";
  if (!type.name.starts_with('<'))
    return fmt::format("declare it with `{} {} {{ ... }}`", directive, type.name);
  return fmt::format("declare a `{}`, and add `.bind {} = ThatType`", directive, type.name);
}

void stop_at_bad_field(Cpu& cpu, const FieldDescr& descr) {
  const Type& owner = *descr.declared_owner;
  if (const Field* const field = cpu.program.field_named(owner, descr.name).field) {
    cpu.stop(Trap::type,
             fmt::format("`{}.{}` holds {}, not {}", owner.name, field->name,
                         with_article(kind_of(field->scalar)), with_article(descr.kind)),
             "if two types share this name, bind this site to the other's field");
    return;
  }
  const std::string member = fmt::format("{}{}: {}", descr.is_slot ? "slot " : "", descr.name,
                                         name_of(widest_scalar(descr.kind)));
  cpu.stop(Trap::unbound, fmt::format("`{}` has no field `{}`", owner.name, descr.name),
           cpu.program.suggest_field(owner, descr.name, fmt::format("add `{}` to it", member)));
}

void stop_at_wrong_type(Cpu& cpu, Ref ref, std::string_view wanted) {
  if (cpu.check_object(ref))
    cpu.stop(Trap::type,
             fmt::format("the object is a `{}`, not {}", cpu.type_of(ref).name, wanted));
}

Place find_other_field(Cpu& cpu, Ref object, const FieldDescr& descr, Access access) {
  if (!cpu.check_object(object)) return {};
  const Type& type = cpu.type_of(object);
  if (descr.open_field != kNone && is_open(type)) return find_cell(cpu, object, descr, access);
  if (descr.declared_owner != nullptr && descr.owners.count == 0) {
    stop_at_bad_field(cpu, descr);
  } else if (type.is_array() || type.id() == kWeakrefType) {
    stop_at_wrong_type(cpu, object, "a struct");
  } else {
    stop_at_mismatch(cpu, type, descr);
  }
  return {};
}

const Type* array_type(Cpu& cpu, Ref array) {
  if (array.is_object() && cpu.type_of(array).is_array() &&
      cpu.type_of(array).size == kArrayItemsOffset) {
    return &cpu.type_of(array);
  }
  stop_at_wrong_type(cpu, array, "an array");
  return nullptr;
}

Place find_other_item(Cpu& cpu, Ref array, Int index, const ArrayDescr& descr) {
  const Type* const type = accepted_array(cpu, array, descr);
  if (type == nullptr || !check_index(cpu, index, type->length_of(array))) return {};
  if (!type->has_scalar_items() || kind_of(type->fields[0].scalar) != descr.kind) {
    const std::string_view held =
        type->has_scalar_items() ? name_of(kind_of(type->fields[0].scalar)) : "struct";
    cpu.stop(Trap::type, fmt::format("the array holds {}s, not {}s", held, name_of(descr.kind)));
    return {};
  }
  return {array, item_offset(index, type->item_size), type->fields[0].scalar};
}

Int find_other_length(Cpu& cpu, Ref array, const ArrayDescr& descr) {
  const Type* const type = accepted_array(cpu, array, descr);
  return type == nullptr ? 0 : type->length_of(array);
}

Place interior_field(Cpu& cpu, Ref array, Int index, const InteriorDescr& descr) {
  const Type* const type = array_type(cpu, array);
  if (type == nullptr) return {};
  if (descr.declared_owner != nullptr && descr.owners.count == 0) {
    stop_at_bad_field(cpu, descr);
    return {};
  }
  // An empty `$<* array [  ]>` could be of any type.
  if (!descr.owners.contains(type->id()) &&
      (type->origin != Type::Origin::literal || type->length_of(array) > 0)) {
    stop_at_mismatch(cpu, *type, descr);
    return {};
  }
  if (!check_index(cpu, index, type->length_of(array))) return {};
  return {array, item_offset(index, descr.item_size) + descr.offset, descr.scalar};
}

Place bytes_within(Cpu& cpu, Ref object, Int offset, std::optional<Scalar> scalar) {
  if (!cpu.check_object(object)) return {};
  const Type& type = cpu.type_of(object);
  if (!scalar) {
    cpu.stop(Trap::type, "an int is 1, 2, 4 or 8 bytes wide, and a float 8");
  } else if (!type.is_array() || !type.ref_offsets.empty()) {
    stop_at_wrong_type(cpu, object, "a string or an array of numbers");
  } else if (type.origin == Type::Origin::literal) {
    cpu.stop(Trap::unbound, "it is not known how wide the items of this array are",
             "give its type, as in u8[1, 2]");
  } else if (const Int end =
                 static_cast<Int>(item_offset(type.length_of(object), type.item_size, type.size));
             offset < type.size || offset > end - size_of(*scalar)) {
    cpu.stop(Trap::bounds,
             fmt::format("{} bytes at offset {} are not within the items, which are at {} to {}",
                         size_of(*scalar), offset, type.size, end));
  } else {
    return {object, static_cast<std::size_t>(offset), *scalar};
  }
  return {};
}

bool check_index(Cpu& cpu, Int index, Int length) {
  if (is_index(index, length)) return true;
  cpu.stop(Trap::bounds, fmt::format("the index {} is out of bounds for length {}", index, length));
  return false;
}

bool check_range(Cpu& cpu, Int start, Int count, Int length) {
  if (count < 0) {
    cpu.stop(Trap::length, fmt::format("the length {} is negative", count));
  } else if (start < 0 || start > length - count) {
    cpu.stop(Trap::bounds, fmt::format("{} items from index {} are out of bounds for length {}",
                                       count, start, length));
  }
  return !cpu.has_stopped();
}

void copy_items(Cpu& cpu, Ref source, Ref target, Int source_start, Int target_start, Int count) {
  const Type* const from = array_type(cpu, source);
  const Type* const to = array_type(cpu, target);
  if (from == nullptr || to == nullptr ||
      !check_range(cpu, source_start, count, from->length_of(source)) ||
      !check_range(cpu, target_start, count, to->length_of(target))) {
    return;
  }
  if (!have_same_items(*from, *to)) {
    cpu.stop(Trap::type, fmt::format("a `{}` cannot be copied to a `{}`", from->name, to->name));
    return;
  }
  const std::size_t bytes = item_offset(count, to->item_size, 0);
  if (!cpu.work(bytes)) return;
  if (!to->ref_offsets.empty())
    cpu.heap.note_stores(target, item_offset(target_start, to->item_size), bytes);
  if (from->item_size == to->item_size) {
    std::memmove(target.at(item_offset(target_start, to->item_size)),
                 source.at(item_offset(source_start, from->item_size)), bytes);
    return;
  }
  for (Int index = 0; index < count; ++index) {
    store_scalar(to->fields[0].scalar, target.at(item_offset(target_start + index, to->item_size)),
                 load_scalar(from->fields[0].scalar,
                             source.at(item_offset(source_start + index, from->item_size))));
  }
}

const Type* class_of(Cpu& cpu, Ref instance) {
  if (instance.is_object() && cpu.type_of(instance).vtable != 0) return &cpu.type_of(instance);
  stop_at_wrong_type(cpu, instance, "an instance of a class");
  return nullptr;
}

bool is_subclass(Cpu& cpu, const Type& type, Int vtable) {
  const Type* const bound = cpu.program.class_at(vtable);
  if (bound == nullptr) {
    cpu.stop(vtable == 0 ? Trap::null : Trap::type,
             fmt::format("{} is not the address of a vtable", vtable));
    return false;
  }
  if (bound == &type || bound->id() == kObjectType) return true;
  if (is_open(type) || is_open(*bound)) {
    cpu.stop(Trap::unbound,
             fmt::format("it is not known whether {} derives from {}", type.name, bound->name),
             advice_to_declare(is_open(type) ? type : *bound));
  }
  return bound->family.contains(type.id());
}

}  // namespace jitcode
