#include <jitcode/runtime/link/value_linker.hpp>

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <jitcode/ir/spelling.hpp>

namespace jitcode {
namespace {

using Form = Literal::Form;

bool is_text(const Literal& literal) {
  return literal.form == Form::bytes || literal.form == Form::unicode;
}

bool is_object(const Literal& literal) {
  return is_text(literal) || literal.form == Form::record || literal.form == Form::array;
}

bool fits(Scalar scalar, Word bits) {
  return with_type(scalar,
                   [bits]<class T>(T /*zero*/) { return to_word(from_word<T>(bits)) == bits; });
}

}  // namespace

ValueLinker::ValueLinker(const Linking& linking, DeclaredTypes& types, FunctionLinker& functions)
    : linking_(&linking), program_(&linking.program), types_(&types), functions_(&functions) {
  link_objects();
  for (const DeclaredTypes::Class& known : types.classes()) fill_vtable(known);
}

// Every object has its place before any is filled in, so they can form cycles.
void ValueLinker::link_objects() {
  const std::vector<ObjectDecl>& objects = linking_->declarations().objects;
  std::vector<Datum> reserved;
  for (const ObjectDecl& object : objects) {
    if (object.value.form == Form::name) {
      linking_->error(object.value.location, "an `.object` is a value, not another name",
                      fmt::format("for an instance, write `{} {{}}`", object.value.name));
    }
    const bool is_number = !is_object(object.value) && object.value.form != Form::name;
    const Datum datum = reserved.emplace_back(
        is_number ? link(object.value) : reserve(object.value, Datum::Form::prebuilt));
    if (datum.form == Datum::Form::prebuilt) program_->prebuilt[datum.bits].name = object.name;
    if (!objects_.emplace(object.name, datum).second) {
      linking_->error(object.location, fmt::format("there is already an object `{}`", object.name),
                      "give this one another name");
    }
  }
  for (std::size_t index = 0; index < objects.size(); ++index) {
    if (is_object(objects[index].value)) fill(reserved[index], objects[index].value);
  }
}

void ValueLinker::fill_vtable(const DeclaredTypes::Class& known) {
  const Type& type = *known.type;
  const Type& layout = program_->types[linking_->raw_image_at(type.vtable).type];
  std::vector<std::byte> bytes;
  if (type.base != TypeId::none)
    bytes = linking_->raw_image_at(program_->types[type.base].vtable).bytes;
  bytes.resize(layout.size);
  const Target target = {bytes, nullptr, Datum::Form::prebuilt};

  const std::vector<Field>& builtin =
      program_->types[linking_->raw_image_at(program_->types[kObjectType].vtable).type].fields;
  const Int first = static_cast<Int>(type.id());
  store(&bytes[builtin[0].offset], first);
  store(&bytes[builtin[1].offset], first + type.family.count);
  Literal name = {.form = Form::bytes};
  for (const char byte : type.name) name.text += static_cast<std::uint8_t>(byte);
  put(name, Scalar::ref, builtin[2].offset, target);

  if (known.declaration != nullptr) {
    for (const MemberDecl& member : known.declaration->members) {
      if (!member.value) continue;
      if (const Field* slot = program_->field_named(layout, member.name).field) {
        put(*member.value, slot->scalar, slot->offset, target);
      } else if (member.form == MemberDecl::Form::assignment) {
        linking_->error(member.location,
                        fmt::format("`{}` has no slot `{}`", type.name, member.name),
                        program_->suggest_field(layout, member.name,
                                                "declare it, here or in a base, with `slot`"));
      }
    }
  }
  linking_->raw_image_at(type.vtable).bytes = std::move(bytes);
}

// `Class.min` and `Class.max`.
std::optional<Datum> ValueLinker::find_bound(const std::string& name) const {
  if (!name.ends_with(".min") && !name.ends_with(".max")) return std::nullopt;
  const Type* const type = program_->type_named(std::string_view(name).substr(0, name.rfind('.')));
  if (type == nullptr || type->vtable == 0) return std::nullopt;
  return Datum::of(static_cast<Int>(type->id()) +
                   (name.ends_with(".max") ? type->family.count : 0));
}

std::optional<Datum> ValueLinker::require(const std::string& name, Location location) {
  if (const auto known = program_->value_names.find(name); known != program_->value_names.end())
    return known->second;
  std::vector<Datum> meanings;
  if (const auto object = objects_.find(name); object != objects_.end())
    meanings.push_back(object->second);
  if (const auto type = program_->type_names.find(name); type != program_->type_names.end()) {
    if (const Int vtable = program_->types[type->second].vtable)
      meanings.push_back(Datum::of(vtable));
  }
  if (const std::optional<Datum> bound = find_bound(name)) meanings.push_back(*bound);
  // A dump is named after its file, which nobody chose; so that name gives way.
  const std::uint32_t jitcode = program_->jitcode_index.find(name);
  if (meanings.empty() ||
      (jitcode != kNone && !program_->bytecode.jitcodes[jitcode].is_named_by_file())) {
    if (const std::optional<Int> function = functions_->find(name))
      meanings.push_back(Datum::of(*function));
  }
  if (meanings.size() == 1) return program_->value_names[name] = meanings[0];

  if (!meanings.empty()) {
    linking_->error(location, fmt::format("`{}` names more than one thing", name),
                    "give objects, classes and jitcodes names of their own");
  } else if (!linking_->diagnostics.is_full()) {
    Spelling spelling(name);
    for (const auto& [known, datum] : objects_) spelling.consider(known);
    for (const DeclaredTypes::Class& known : types_->classes()) spelling.consider(known.type->name);
    program_->jitcode_index.for_each_name(
        [&](const std::string& known) { spelling.consider(known); });
    linking_->error(
        location, fmt::format("there is no object, class or function `{}`", name),
        spelling.suggestion(fmt::format("declare it; or for a string, write \"{}\"", name)));
  }
  return std::nullopt;
}

Datum ValueLinker::link(const Literal& literal, Kind wanted, Datum::Form storage) {
  const std::size_t errors_before = linking_->diagnostics.error_count();
  const Datum datum = link_any_kind(literal, wanted, storage);
  if (wanted == Kind::void_ || datum.kind == wanted) return datum;
  if (linking_->diagnostics.error_count() == errors_before) {
    linking_->error(literal.location, fmt::format("this is {}, where {} is needed",
                                                  with_article(datum.kind), with_article(wanted)));
  }
  return {wanted};
}

Datum ValueLinker::link_any_kind(const Literal& literal, Kind wanted, Datum::Form storage) {
  if (literal.form == Form::anything || !literal.capture.empty()) {
    linking_->error(literal.location, "`_` and `as` belong in a pattern, not in a value");
    return {wanted};
  }
  if (is_text(literal) && wanted == Kind::int_ && literal.text.size() == 1)
    return Datum::of(Int{literal.text[0]});
  switch (literal.form) {
    case Form::integer:
      return wanted == Kind::float_ ? Datum::of(static_cast<Float>(literal.integer))
                                    : Datum::of(literal.integer);
    case Form::real: return Datum::of(literal.real);
    case Form::null: return {wanted == Kind::int_ ? wanted : Kind::ref};
    case Form::name: return require(literal.name, literal.location).value_or(Datum{Kind::ref});
    default: break;
  }
  const Datum reserved = reserve(literal, storage);
  fill(reserved, literal);
  return reserved;
}

Datum ValueLinker::add_prebuilt(const Type& type) {
  program_->prebuilt.push_back(
      {.type = type.id(), .bytes = std::vector<std::byte>(type.bytes_for(0))});
  return {Kind::ref, Datum::Form::prebuilt, program_->prebuilt.size() - 1};
}

Datum ValueLinker::reserve(const Literal& literal, Datum::Form storage) {
  const Type* const named =
      literal.form == Form::record ? program_->type_named(literal.name) : nullptr;
  if (literal.is_raw || (named != nullptr && named->shape == Type::Shape::raw)) {
    return Datum::of(linking_->add_raw_image({}));
  }
  std::vector<ObjectImage>& images =
      storage == Datum::Form::prebuilt ? program_->prebuilt : program_->fresh;
  images.emplace_back();
  return {Kind::ref, storage, images.size() - 1};
}

// Filling may add images, so this one is built aside and put in its place last.
void ValueLinker::fill(Datum reserved, const Literal& literal) {
  const Type* const type = type_of(literal);
  if (type == nullptr) return;
  const std::size_t length = is_text(literal)   ? literal.text.size()
                             : type->is_array() ? literal.items.size()
                                                : 0;
  if (reserved.kind == Kind::int_) {
    if (type->shape == Type::Shape::structure || type->described_class != TypeId::none ||
        (type->is_array() && !type->ref_offsets.empty())) {
      linking_->error(literal.location, "this cannot be raw",
                      "raw memory holds `.raw` structs and arrays of numbers");
      return;
    }
    RawImage image = {.type = type->is_array() ? TypeId::none : type->id()};
    image.bytes.resize(type->is_array() ? length * type->item_size
                                        : program_->types.padded_size(*type));
    fill_members(literal, *type, 0, {image.bytes, nullptr, Datum::Form::prebuilt});
    linking_->raw_image_at(from_word<Int>(reserved.bits)) = std::move(image);
    return;
  }
  ObjectImage image = {.type = type->id(), .length = static_cast<Int>(length)};
  image.bytes.resize(type->bytes_for(image.length));
  if (type->is_array()) store(&image.bytes[type->size - sizeof(Int)], image.length);
  fill_members(literal, *type, type->is_array() ? type->size : 0,
               {image.bytes, &image.links, reserved.form});
  ObjectImage& place = (reserved.form == Datum::Form::prebuilt ? program_->prebuilt
                                                               : program_->fresh)[reserved.bits];
  image.name = std::move(place.name);
  place = std::move(image);
}

Kind ValueLinker::kind_of_items(const Literal& array) {
  Kind kind = Kind::int_;
  for (const Literal& item : array.items) {
    if (item.form == Form::real) kind = Kind::float_;
    if (item.form == Form::name)
      return require(item.name, item.location).value_or(Datum{Kind::ref}).kind;
    if (item.form == Form::null || is_object(item)) return item.is_raw ? Kind::int_ : Kind::ref;
  }
  return kind;
}

const Type* ValueLinker::type_of(const Literal& literal) {
  if (is_text(literal))
    return &program_->types[literal.form == Form::bytes ? kStringType : kUnicodeType];
  const bool is_array = literal.form == Form::array;
  if (is_array && literal.name.empty())
    return &types_->array_of(widest_scalar(kind_of_items(literal)), Type::Origin::literal);
  if (const std::optional<Scalar> scalar = scalar_named(literal.name); scalar && is_array)
    return &types_->array_of(*scalar);
  if (literal.name.empty()) {
    linking_->error(literal.location, "this object needs its type's name",
                    "write Type { field: value }");
    return nullptr;
  }
  const Type* const type = types_->require(literal.name, literal.location);
  if (type == nullptr || type->is_array() == is_array) return type;
  linking_->error(
      literal.location, fmt::format("`{}` is {} array", type->name, is_array ? "no" : "an"),
      fmt::format("write {}{}", literal.name, is_array ? " { field: value }" : "[item, ...]"));
  return nullptr;
}

void ValueLinker::fill_members(const Literal& literal, const Type& type, std::size_t start,
                               const Target& target) {
  if (!type.is_array()) {
    fill_record(literal, type, start, target);
    return;
  }
  for (const char32_t character : literal.text) {
    store_scalar(type.fields[0].scalar, &target.bytes[start], character);
    start += type.item_size;
  }
  for (const Literal& item : literal.items) {
    if (type.has_scalar_items()) {
      put(item, type.fields[0].scalar, start, target);
    } else if (item.form == Form::record && item.name.empty()) {
      fill_record(item, type, start, target);
    } else {
      linking_->error(item.location, fmt::format("the items of `{}` are structs", type.name),
                      "write { field: value }");
    }
    start += type.item_size;
  }
}

void ValueLinker::fill_record(const Literal& record, const Type& type, std::size_t start,
                              const Target& target) {
  absl::flat_hash_set<const Field*> given;
  for (const Literal& member : record.items) {
    if (linking_->diagnostics.is_full()) return;
    const Field* const field = program_->field_named(type, member.field).field;
    if (field == nullptr) {
      linking_->error(member.location,
                      fmt::format("`{}` has no field `{}`", type.name, member.field),
                      program_->suggest_field(type, member.field, "add it to the type"));
    } else if (!given.insert(field).second) {
      linking_->error(member.location, fmt::format("`{}` is given twice", member.field));
    } else {
      put(member, field->scalar, start + field->offset, target);
    }
  }
}

void ValueLinker::put(const Literal& literal, Scalar scalar, std::size_t offset,
                      const Target& target) {
  const Datum datum = link(literal, kind_of(scalar), target.storage);
  if (datum.form == Datum::Form::word) {
    if (!fits(scalar, datum.bits)) {
      linking_->error(literal.location, fmt::format("{} does not fit in {}",
                                                    from_word<Int>(datum.bits), name_of(scalar)));
    }
    store_scalar(scalar, &target.bytes[offset], datum.bits);
  } else if (target.links != nullptr) {
    target.links->push_back({offset, datum});
  } else {
    store(&target.bytes[offset], datum.bits + 1);
  }
}

Datum ValueLinker::link_raw_array(const Literal& array, Scalar item) {
  Literal typed = array;
  typed.is_raw = true;
  typed.name = name_of(item);
  return link(typed);
}

}  // namespace jitcode
