#include <jitcode/runtime/program.hpp>

#include <fmt/core.h>

#include <jitcode/ir/spelling.hpp>

namespace jitcode {
namespace {

std::string_view without_rtyper_prefix(std::string_view field) {
  for (const std::string_view prefix : {"inst_", "cls_"}) {
    if (field.starts_with(prefix)) return field.substr(prefix.size());
  }
  return field;
}

}  // namespace

const Type* Program::class_at(Int address) const {
  const RawAddress vtable(address);
  const std::size_t image = vtable.block() - RawMemory::kFirstImageBlock;
  if (vtable.offset() != 0 || image >= raw_images.size()) return nullptr;
  const TypeId described = types[raw_images[image].type].described_class;
  return described == TypeId::none ? nullptr : &types[described];
}

const Type* Program::type_named(std::string_view name) const {
  while (true) {
    const auto found = type_names.find(absl::string_view(name.data(), name.size()));
    if (found != type_names.end()) return &types[found->second];
    const std::size_t dot = name.find('.');
    if (dot == std::string_view::npos) return nullptr;
    name.remove_prefix(dot + 1);
  }
}

TypeTable::Found Program::field_named(const Type& type, std::string_view name) const {
  const TypeTable::Found exact = types.find_field(type.id(), name);
  if (exact.field != nullptr) return exact;
  const TypeTable::Found short_name = types.find_field(type.id(), without_rtyper_prefix(name));
  // `cls_name` is a class attribute, not the name that every vtable has.
  const bool is_builtin =
      short_name.owner != nullptr && short_name.owner->described_class == kObjectType;
  return is_builtin ? TypeTable::Found{} : short_name;
}

std::string Program::suggest_field(const Type& type, std::string_view name,
                                   std::string_view otherwise) const {
  Spelling as_written(name);
  Spelling shortened(without_rtyper_prefix(name));
  for (const Field* field : types.all_fields(type.id())) {
    as_written.consider(field->name);
    shortened.consider(field->name);
  }
  return shortened.suggestion(as_written.suggestion(otherwise));
}

std::string Program::site_of(const Unknown& unknown) const {
  return fmt::format("{}@{}.{}", spell_name(bytecode.jitcodes[unknown.jitcode].name),
                     unknown.offset, unknown.operand);
}

}  // namespace jitcode
