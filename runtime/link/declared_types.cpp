#include <jitcode/runtime/link/declared_types.hpp>

#include <fmt/core.h>

#include <jitcode/ir/limits.hpp>
#include <jitcode/ir/spelling.hpp>

namespace jitcode {
namespace {}  // namespace

DeclaredTypes::DeclaredTypes(const Linking& linking) : linking_(&linking) {
  add_builtins();
  index_declarations();
  const std::vector<TypeDecl>& declarations = linking.declarations().types;
  // Classes first, while `object` is still open to them.
  for (const bool classes : {true, false}) {
    for (const TypeDecl& declaration : declarations) {
      const bool is_root = declaration.base.empty() || (classes && declaration.base == "object");
      if (is_root && (declaration.form == TypeDecl::Form::class_) == classes) {
        add_family(declaration, classes ? kObjectType : TypeId::none, 1);
      }
    }
  }
  for (const TypeDecl& declaration : declarations) {
    if (linking.diagnostics.failed() || linking.program.type_names.contains(declaration.name))
      continue;
    linking.error(declaration.location,
                  fmt::format("the bases of `{}` form a cycle", declaration.name));
  }
  add_vtables();
}

void DeclaredTypes::add_builtins() {
  Program& program = linking_->program;
  TypeTable& types = program.types;
  for (const auto& [name, character] :
       {std::pair("rpy_string", Scalar::u8), {"rpy_unicode", Scalar::u32}}) {
    Type& string = types.add_array(name, kStringItemsOffset);
    types.add_field(string, "", character);
    program.type_names[name] = string.id();
  }
  Type& weakref = types.add_struct("weakref");
  types.add_field(weakref, "target", Scalar::ref);
  types.add_field(weakref, "number", Scalar::i64);
  program.type_names["weakref"] = weakref.id();
  for (const Scalar value : {Scalar::i64, Scalar::ref}) {
    Type& cell = types.add_struct("cell");
    types.add_field(cell, "next", Scalar::ref);
    types.add_field(cell, "number", Scalar::i64);
    types.add_field(cell, "value", value);
  }
  classes_.push_back({&types.add_struct("object"), nullptr});
  program.type_names["object"] = kObjectType;
}

void DeclaredTypes::index_declarations() {
  const std::vector<TypeDecl>& declarations = linking_->declarations().types;
  for (const TypeDecl& declaration : declarations) {
    if (linking_->program.type_names.contains(declaration.name) || scalar_named(declaration.name) ||
        !declarations_.emplace(declaration.name, &declaration).second) {
      linking_->error(declaration.location,
                      fmt::format("there is already a type `{}`", declaration.name),
                      "give this one another name");
    }
  }
  for (const TypeDecl& declaration : declarations) {
    if (linking_->diagnostics.is_full()) return;
    if (declaration.base.empty() ||
        (declaration.base == "object" && declaration.form == TypeDecl::Form::class_))
      continue;
    const auto base = declarations_.find(declaration.base);
    if (base != declarations_.end() && base->second->form == declaration.form) {
      derived_[declaration.base].push_back(&declaration);
      continue;
    }
    Spelling spelling(declaration.base);
    for (const auto& [name, other] : declarations_) {
      if (other->form == declaration.form) spelling.consider(name);
    }
    linking_->error(declaration.location,
                    fmt::format("there is no {} `{}` to derive from",
                                declaration.form == TypeDecl::Form::class_ ? "class" : "struct",
                                declaration.base),
                    spelling.suggestion("declare it"));
  }
}

void DeclaredTypes::add_family(const TypeDecl& declaration, TypeId base, std::size_t depth) {
  if (depth > limits::kInheritanceDepth) {
    linking_->error(declaration.location,
                    fmt::format("inheritance goes more than {} deep", limits::kInheritanceDepth));
    return;
  }
  TypeTable& types = linking_->program.types;
  Type& type = declaration.form == TypeDecl::Form::array ? types.add_array(declaration.name)
               : declaration.form == TypeDecl::Form::raw ? types.add_raw(declaration.name)
                                                         : types.add_struct(declaration.name, base);
  if (!linking_->program.type_names.emplace(declaration.name, type.id()).second) return;
  if (declaration.form == TypeDecl::Form::class_) classes_.push_back({&type, &declaration});
  for (const MemberDecl& member : declaration.members) {
    if (member.form == MemberDecl::Form::field) {
      add_member(type, member);
    } else if (declaration.form != TypeDecl::Form::class_) {
      linking_->error(member.location, "only a class has vtable slots", "declare it with `.class`");
    }
  }
  if (declaration.members.empty() && type.is_array()) {
    linking_->error(declaration.location, "an array's items need at least one field");
  }
  if (const auto derived = derived_.find(declaration.name); derived != derived_.end()) {
    for (const TypeDecl* child : derived->second) add_family(*child, type.id(), depth + 1);
  }
}

void DeclaredTypes::add_member(Type& type, const MemberDecl& member) {
  TypeTable& types = linking_->program.types;
  const std::optional<Scalar> scalar = scalar_named(member.scalar);
  const Type* const earlier = types.find_field(type.id(), member.name).owner;
  const bool is_plain_raw = type.shape == Type::Shape::raw && type.described_class == TypeId::none;
  if (!scalar) {
    linking_->error(member.location, fmt::format("`{}` is no type for a field", member.scalar),
                    "write i8, u8, i16, u16, i32, u32, i64, u64, bool, f64 or ref");
  } else if (earlier != nullptr && earlier->described_class != kObjectType) {
    linking_->error(member.location,
                    fmt::format("`{}` already has `{}`", earlier->name, member.name),
                    member.form == MemberDecl::Form::slot
                        ? fmt::format("to fill it, write `{} = ...`", member.name)
                        : "");
  } else if (member.count != 1 && (!is_plain_raw || scalar == Scalar::ref)) {
    linking_->error(member.location, "only a raw struct can hold an array, and only of numbers",
                    "hold a ref to it instead");
  } else if (type.size + type.item_size + (std::size_t{member.count} * size_of(*scalar)) >
             limits::kStructBytes) {
    linking_->error(member.location, fmt::format("`{}` is past the limit of {} bytes for a struct",
                                                 type.name, limits::kStructBytes));
  } else {
    types.add_field(type, member.name, *scalar, member.count);
  }
}

Type& DeclaredTypes::add_vtable(Type& type, TypeId base) {
  Type& layout = linking_->program.types.add_raw(type.name + "_vtable", base);
  layout.described_class = type.id();
  layout.origin = type.origin;
  type.vtable = linking_->add_raw_image({.type = layout.id(), .is_read_only = true});
  return layout;
}

void DeclaredTypes::add_vtables() {
  TypeTable& types = linking_->program.types;
  for (const Class& known : classes_) {
    const TypeId base = known.type->base;
    Type& layout =
        add_vtable(types[known.type->id()],
                   base == TypeId::none ? base : linking_->raw_image_at(types[base].vtable).type);
    linking_->program.type_names.emplace(layout.name, layout.id());
    if (known.declaration == nullptr) {
      types.add_field(layout, "subclassrange_min", Scalar::i64);
      types.add_field(layout, "subclassrange_max", Scalar::i64);
      types.add_field(layout, "name", Scalar::ref);
      types.add_field(layout, "instantiate", Scalar::i64);
      continue;
    }
    for (const MemberDecl& member : known.declaration->members) {
      if (member.form == MemberDecl::Form::slot) add_member(layout, member);
    }
  }
}

const Type& DeclaredTypes::array_of(Scalar scalar, Type::Origin origin) {
  const Type*& known = scalar_arrays_[{scalar, origin}];
  if (known == nullptr) {
    TypeTable& types = linking_->program.types;
    Type& array = types.add_array(fmt::format("{}[]", name_of(scalar)));
    array.origin = origin;
    types.add_field(array, "", scalar);
    known = &array;
  }
  return *known;
}

const Type* DeclaredTypes::require(const std::string& name, Location location) const {
  const Type* const type = linking_->program.type_named(name);
  if (type != nullptr || linking_->diagnostics.is_full()) return type;
  Spelling spelling(name);
  for (const auto& [known, id] : linking_->program.type_names) spelling.consider(known);
  linking_->error(location, fmt::format("there is no type `{}`", name),
                  spelling.suggestion("declare it with `.class`, `.struct`, `.array` or `.raw`"));
  return nullptr;
}

}  // namespace jitcode
