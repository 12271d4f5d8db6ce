#include <jitcode/runtime/link/descr_linker.hpp>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <jitcode/ir/spelling.hpp>

namespace jitcode {
namespace {

using Ticket = InferredTypes::Ticket;

// What a descr is about, once its binding and its text have been read.
struct Subject {
  const Type* type = nullptr;    // if it is declared
  std::optional<Scalar> scalar;  // if it is an array of these
  std::string undeclared;        // otherwise its name, if the text has one
  std::string_view field;
  Ticket ticket = kNone;
};

class DescrLinker {
 public:
  DescrLinker(const Linking& linking, DeclaredTypes& declared, InferredTypes& inferred,
              FunctionLinker& functions)
      : linking_(&linking),
        program_(&linking.program),
        declared_(&declared),
        inferred_(&inferred),
        functions_(&functions) {}

  std::vector<const Descr*> link(const std::vector<Site>& sites) {
    std::vector<Subject> subjects;
    subjects.reserve(sites.size());
    for (const Site& site : sites) {
      Subject& subject =
          subjects.emplace_back(site.binding != nullptr ? read_binding(site) : read_text(site));
      if (subject.type == nullptr && !subject.scalar) subject.ticket = note(site, subject);
      if (site.related != kNone && subject.ticket != kNone &&
          subjects[site.related].ticket != kNone) {
        inferred_->note_together(subjects[site.related].ticket, subject.ticket);
      }
    }
    inferred_->make_types();
    warn_of_mistyped_fields(sites, subjects);

    for (std::size_t number = 0; number < program_->jitcodes.size(); ++number) {
      program_->jitcodes[number].descrs.reserve(program_->bytecode.jitcodes[number].descrs.size());
    }
    std::vector<const Descr*> linked;
    linked.reserve(sites.size());
    for (std::size_t index = 0; index < sites.size(); ++index) {
      linked.push_back(&program_->jitcodes[sites[index].jitcode].descrs.emplace_back(
          resolve(sites[index], subjects[index])));
    }
    return linked;
  }

 private:
  [[nodiscard]] const std::string& text_of(const Site& site) const {
    return program_->bytecode.descrs.text(site.pooled);
  }

  static bool is_ignored(const Site& site) {
    return info(site.op).is_hint || site.parameter.role == Role::call ||
           site.parameter.role == Role::jitcode;
  }

  static bool is_array(Role role) { return role == Role::array || role == Role::raw_array; }

  [[nodiscard]] Subject read_text(const Site& site) const {
    if (is_ignored(site)) return {};
    const DescrText& descr = program_->bytecode.descrs[site.pooled];
    Subject subject = {.field = descr.name.empty() ? text_of(site) : descr.name};
    if (descr.type.empty()) return subject;
    const LowLevelType type = parse_low_level_type(descr.type);
    if (is_array(site.parameter.role)) subject.scalar = scalar_named(type.name);
    if (!type.is_array && !subject.scalar) subject.type = program_->type_named(type.name);
    subject.undeclared = type.is_array ? descr.type : type.name;
    return subject;
  }

  // `= Type`, `= i64[]` or `= Type.field`.
  [[nodiscard]] Subject read_binding(const Site& site) const {
    if (is_ignored(site)) return {};
    const Literal& value = *site.binding;
    const Role role = site.parameter.role;
    const bool wants_field = !is_array(role) && role != Role::size;
    const std::size_t dot = wants_field ? value.name.rfind('.') : value.name.size();
    const bool is_name =
        value.form == Literal::Form::name ||
        (is_array(role) && value.form == Literal::Form::array && value.items.empty());
    Subject subject;
    if (!is_name || dot == std::string::npos) {
      linking_->error(value.location,
                      fmt::format("{} is bound to {}", describe(role),
                                  wants_field ? "a field, as Type.field" : "a type"));
    } else if (is_array(role) && scalar_named(value.name)) {
      subject.scalar = scalar_named(value.name);
    } else {
      subject.type = declared_->require(value.name.substr(0, dot), value.location);
      if (wants_field) subject.field = std::string_view(value.name).substr(dot + 1);
    }
    return subject;
  }

  static bool is_slot(const Subject& subject) {
    return subject.type != nullptr ? subject.type->described_class != TypeId::none
                                   : subject.undeclared.ends_with("_vtable");
  }

  Ticket note(const Site& site, const Subject& subject) {
    if (is_ignored(site)) return kNone;
    const std::string field(subject.field);
    const Kind kind = site.parameter.kind;
    switch (site.parameter.role) {
      case Role::size:
        return inferred_->note_struct(text_of(site), subject.undeclared,
                                      site.op == Op::new_with_vtable);
      case Role::field: return inferred_->note_field(subject.undeclared, field, kind);
      case Role::array:
        // This op's descr describes the value that it stores, not an array.
        if (site.op == Op::gc_store_indexed_i || site.op == Op::gc_store_indexed_f) return kNone;
        return inferred_->note_array(text_of(site), subject.undeclared, kind);
      case Role::interior: return inferred_->note_interior(subject.undeclared, field, kind);
      case Role::raw_field:
        if (!is_slot(subject) && kind != Kind::ref)
          inferred_->note_raw_field(subject.undeclared, field);
        return kNone;
      default: return kNone;
    }
  }

  // An undeclared field that nothing writes is always zero. But a name from the rtyper
  // (`inst_x`, `item0`) was not typed at all.
  void warn_of_mistyped_fields(const std::vector<Site>& sites,
                               const std::vector<Subject>& subjects) const {
    constexpr std::size_t kMostCompared = 100;
    constexpr std::size_t kShortestMistyped = 4;  // `y` is no slip for `x`
    const auto stem_of = [](const Subject& subject) {
      return subject.field.substr(0, subject.field.find_last_not_of("0123456789") + 1);
    };
    const auto is_open_field = [&](std::size_t at) {
      return sites[at].parameter.role == Role::field && subjects[at].ticket != kNone;
    };
    const auto is_read = [&](std::size_t at) {
      return info(sites[at].op).name.starts_with("getfield");
    };
    absl::flat_hash_map<std::string_view, absl::flat_hash_set<std::string_view>>
        written;  // by owner
    for (std::size_t at = 0; at < sites.size(); ++at) {
      if (is_open_field(at) && !is_read(at))
        written[subjects[at].undeclared].insert(stem_of(subjects[at]));
    }
    for (std::size_t at = 0; at < sites.size(); ++at) {
      const auto others =
          is_open_field(at) && is_read(at) ? written.find(subjects[at].undeclared) : written.end();
      if (others == written.end() || others->second.size() > kMostCompared ||
          others->second.contains(stem_of(subjects[at])))
        continue;
      Spelling spelling(stem_of(subjects[at]));
      for (const std::string_view other : others->second) spelling.consider(other);
      const std::string_view name = subjects[at].field;
      if (spelling.has_suggestion() && name.size() >= kShortestMistyped &&
          !name.starts_with("inst_")) {
        linking_->warning(sites[at].location, fmt::format("nothing writes the field `{}`", name),
                          spelling.suggestion());
      }
    }
  }

  Descr resolve(const Site& site, const Subject& subject) {
    if (site.parameter.role == Role::jitcode) return resolve_jitcode(site);
    if (is_ignored(site)) return CallDescr{};
    if (subject.type != nullptr) check_shape(site, *subject.type);
    switch (site.parameter.role) {
      case Role::size:
        return SizeDescr{subject.type != nullptr ? subject.type
                                                 : &inferred_->struct_type(subject.ticket)};
      case Role::field:
      case Role::raw_field: return static_cast<FieldDescr>(resolve_field(site, subject));
      case Role::interior: return resolve_field(site, subject);
      default: return resolve_array(site, subject);
    }
  }

  void check_shape(const Site& site, const Type& type) const {
    const auto refuse = [&](std::string_view wanted) {
      linking_->error(
          site.binding != nullptr ? site.binding->location : site.location,
          fmt::format("{} needs {}, which `{}` is not", info(site.op).name, wanted, type.name));
    };
    const bool is_struct = type.shape == Type::Shape::structure;
    const bool is_string = type.id() == kStringType || type.id() == kUnicodeType;
    switch (site.parameter.role) {
      case Role::size:
        if (site.op == Op::new_with_vtable && type.vtable == 0) refuse("a `.class`");
        if (site.op != Op::new_with_vtable && (!is_struct || type.vtable != 0))
          refuse("a `.struct`");
        break;
      case Role::field:
        if (!is_struct && !is_string) refuse("a `.class` or `.struct`");
        break;
      case Role::raw_field:
        if (type.shape != Type::Shape::raw) refuse("a `.raw` struct or a vtable");
        break;
      case Role::raw_array:
        if (!type.has_scalar_items()) refuse("an array of numbers");
        break;
      default:
        if (!type.is_array() || is_string) refuse("an `.array`");
    }
  }

  [[nodiscard]] InteriorDescr resolve_field(const Site& site, const Subject& subject) const {
    InteriorDescr descr;
    descr.kind = site.parameter.kind;
    descr.scalar = widest_scalar(descr.kind);
    descr.declared_owner = subject.type;
    descr.is_slot = is_slot(subject);
    descr.name = subject.field;
    descr.text = text_of(site);

    InferredTypes::Placed placed = {.scalar = descr.scalar};
    if (subject.type != nullptr) {
      placed = find_declared(site, *subject.type, subject.field);
    } else if (site.parameter.role == Role::field) {
      descr.open_field = subject.ticket;
      placed = inferred_->field(subject.ticket);
    } else if (site.parameter.role == Role::interior) {
      placed = inferred_->interior(subject.ticket);
    } else if (!descr.is_slot && descr.kind != Kind::ref) {
      const Type& raw = inferred_->raw_type(subject.undeclared);
      placed = {raw.family, program_->types.find_field(raw.id(), subject.field).field->offset,
                descr.scalar};
    }
    descr.owners = placed.owners;
    descr.offset = placed.offset;
    descr.scalar = placed.scalar;
    descr.item_size = placed.item_size;
    return descr;
  }

  // A field that is missing, or of another kind, matters only if the op is reached.
  [[nodiscard]] InferredTypes::Placed find_declared(const Site& site, const Type& type,
                                                    std::string_view name) const {
    if (type.size == kStringItemsOffset && type.is_array() && name == "hash" &&
        site.parameter.kind == Kind::int_) {
      return {type.family, kStringHashOffset};
    }
    const TypeTable::Found found = program_->field_named(type, name);
    if (found.field != nullptr && kind_of(found.field->scalar) == site.parameter.kind) {
      return {type.family, found.field->offset, found.field->scalar, type.item_size};
    }
    if (found.field == nullptr && linking_->diagnostics.warning_count() < limits::kErrors) {
      const std::string suggestion = program_->suggest_field(type, name, {});
      if (!suggestion.empty()) {
        linking_->warning(site.location, fmt::format("`{}` has no field `{}`", type.name, name),
                          suggestion);
      }
    }
    return {};
  }

  ArrayDescr resolve_array(const Site& site, const Subject& subject) {
    ArrayDescr descr = {.kind = site.parameter.kind, .type = subject.type, .text = text_of(site)};
    if (subject.scalar) descr.type = &declared_->array_of(*subject.scalar);
    if (subject.ticket != kNone) descr.type = &inferred_->array_type(subject.ticket);
    if (subject.ticket != kNone && descr.type->may_be_retyped && descr.kind != Kind::void_) {
      descr.type = &declared_->array_of(widest_scalar(descr.kind), Type::Origin::inferred);
    }
    descr.scalar = widest_scalar(descr.kind);
    if (descr.type == nullptr) return descr;
    const bool has_scalars = descr.type->has_scalar_items();
    if (has_scalars) descr.scalar = descr.type->fields[0].scalar;
    if (descr.kind == Kind::void_ || (has_scalars && kind_of(descr.scalar) == descr.kind)) {
      descr.arrays = descr.type->family;
    }
    return descr;
  }

  JitCodeDescr resolve_jitcode(const Site& site) {
    if (site.binding == nullptr) {
      return {functions_->callee({.name = program_->bytecode.descrs[site.pooled].name,
                                  .arguments = site.arguments,
                                  .result = info(site.op).result})};
    }
    const std::optional<Int> function = functions_->find(site.binding->name);
    if (!function) require_jitcode(*linking_, site.binding->name, site.binding->location);
    return {function.value_or(0)};
  }

  const Linking* linking_;
  Program* program_;
  DeclaredTypes* declared_;
  InferredTypes* inferred_;
  FunctionLinker* functions_;
};

}  // namespace

std::vector<const Descr*> link_descrs(const Linking& linking, const Sites& sites,
                                      DeclaredTypes& declared, InferredTypes& inferred,
                                      FunctionLinker& functions) {
  return DescrLinker(linking, declared, inferred, functions).link(sites.descrs);
}

}  // namespace jitcode
