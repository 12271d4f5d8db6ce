#include <jitcode/runtime/link/constant_linker.hpp>

#include <algorithm>

namespace jitcode {
namespace {

using Form = Literal::Form;

bool is_undeclared_raw_struct(const Program& program, const LowLevelType& type) {
  return !type.is_gc && !type.is_array && !type.members.empty() &&
         program.type_named(type.name) == nullptr;
}

class ConstantLinker {
 public:
  ConstantLinker(const Linking& linking, const Sites& sites, std::span<const Descr* const> descrs,
                 const InferredTypes& inferred, FunctionLinker& functions, ValueLinker& values)
      : program_(&linking.program),
        sites_(&sites),
        descrs_(descrs),
        inferred_(&inferred),
        functions_(&functions),
        values_(&values) {}

  Datum link(const Site& site) {
    const Kind kind = site.parameter.kind;
    const Literal& constant =
        site.binding != nullptr ? *site.binding : program_->bytecode.constants[site.pooled];
    const bool is_called = site.operand == function_operand(site.op);
    if (constant.form == Form::function || (is_called && constant.form == Form::bytes)) {
      const std::string_view oopspec =
          is_called ? std::string_view(
                          program_->bytecode.descrs[sites_->descrs[site.related].pooled].name)
                    : "";
      return Datum::of(
          functions_->callee({.name = function_name(constant), .is_residual = true}, oopspec));
    }
    if (constant.form == Form::array && kind == Kind::int_ && site.binding == nullptr)
      return link_raw_array(site, constant);

    // One text gives one object, as it does in RPython for strings.
    auto [known, is_new] = linked_.emplace(std::pair(&constant, kind), std::nullopt);
    if (is_new) known->second = evaluate(constant, site);
    return known->second ? *known->second : add_unknown(site);
  }

 private:
  std::optional<Datum> evaluate(const Literal& constant, const Site& site) {
    const Kind kind = site.parameter.kind;
    switch (constant.form) {
      case Form::unknown: return std::nullopt;
      case Form::dead_weakref: return values_->add_prebuilt(program_->types[kWeakrefType]);
      case Form::thread_local_offset:
        program_->thread_locals.push_back(constant.name);
        return Datum::of((program_->thread_locals.size() - 1) * sizeof(Word));
      case Form::offset: {
        Word sum = 0;
        for (const Literal& term : constant.items) {
          const std::optional<Word> bytes = evaluate_offset(term);
          if (!bytes) return std::nullopt;
          sum += *bytes;
        }
        return Datum::of(sum);
      }
      default: break;
    }
    if (site.binding != nullptr) return values_->link(constant, kind);
    if (constant.form == Form::integer && kind == Kind::ref)
      return Datum::of(Ref::tagged(constant.integer));
    Literal here = constant;  // a .jcb file has no location for a pooled constant
    here.location = site.location;
    return values_->link(here, kind);
  }

  [[nodiscard]] std::optional<Word> evaluate_offset(const Literal& term) const {
    const LowLevelType type = parse_low_level_type(term.name);
    if (term.form == Form::items_offset || term.form == Form::length_offset) {
      const bool has_length = type.is_gc || term.name.find("'nolength': True") == std::string::npos;
      const bool is_past_length = term.form == Form::items_offset && has_length;
      return (type.is_gc ? kHeaderBytes : 0) + (is_past_length ? sizeof(Int) : 0);
    }
    if (const std::optional<Scalar> scalar = scalar_named(type.name); scalar && !type.is_array) {
      return term.form == Form::item_size ? std::optional(size_of(*scalar) * to_word(term.integer))
                                          : std::nullopt;
    }
    const Type* const layout = is_undeclared_raw_struct(*program_, type)
                                   ? &inferred_->raw_type(type.name)
                                   : program_->type_named(type.name);
    if (layout == nullptr || type.is_array) return std::nullopt;
    if (term.form == Form::item_size)
      return program_->types.padded_size(*layout) * to_word(term.integer);
    if (layout->id() == kStringType || layout->id() == kUnicodeType) {
      return term.field == "chars" ? kStringItemsOffset - sizeof(Int) : kStringHashOffset;
    }
    const Field* const field = program_->field_named(*layout, term.field).field;
    return field == nullptr ? std::nullopt : std::optional<Word>(field->offset);
  }

  // Only the op that indexes a raw array says how wide its items are.
  Datum link_raw_array(const Site& site, const Literal& array) {
    const auto* const descr =
        site.related == kNone ? nullptr : std::get_if<ArrayDescr>(descrs_[site.related]);
    if (descr == nullptr || !info(site.op).has(Role::raw_array)) return add_unknown(site);
    auto [known, is_new] = raw_arrays_.emplace(std::pair(&array, descr->scalar), Datum{});
    if (is_new) known->second = values_->link_raw_array(array, descr->scalar);
    return known->second;
  }

  Datum add_unknown(const Site& site) {
    const Kind kind = site.parameter.kind;
    const auto number = static_cast<std::uint32_t>(program_->unknowns.size());
    program_->unknowns.push_back(
        {site.jitcode, site.offset, site.operand, site.pooled, kind, site.location});
    if (kind == Kind::ref && number < Ref::kMaxUnknown) return Datum::of(Ref::unknown(number));
    return {kind, Datum::Form::unknown, number};
  }

  Program* program_;
  const Sites* sites_;
  std::span<const Descr* const> descrs_;
  const InferredTypes* inferred_;
  FunctionLinker* functions_;
  ValueLinker* values_;
  absl::flat_hash_map<std::pair<const Literal*, Kind>, std::optional<Datum>> linked_;
  absl::flat_hash_map<std::pair<const Literal*, Scalar>, Datum> raw_arrays_;
};

}  // namespace

void note_raw_structs(const Linking& linking, InferredTypes& inferred) {
  const auto& constants = linking.program.bytecode.constants;
  for (std::uint32_t index = 0; index < constants.size(); ++index) {
    if (constants[index].form != Form::offset) continue;
    for (const Literal& term : constants[index].items) {
      const LowLevelType type = parse_low_level_type(term.name);
      if (is_undeclared_raw_struct(linking.program, type))
        inferred.note_raw_struct(type, term.field);
    }
  }
}

void link_constants(const Linking& linking, const Sites& sites,
                    std::span<const Descr* const> descrs, const InferredTypes& inferred,
                    FunctionLinker& functions, ValueLinker& values) {
  Program& program = linking.program;
  ConstantLinker linker(linking, sites, descrs, inferred, functions, values);
  for (const Site& site : sites.constants)
    program.jitcodes[site.jitcode].constants.push_back(linker.link(site));

  for (std::size_t number = 0; number < program.jitcodes.size(); ++number) {
    const Jitcode& jitcode = program.bytecode.jitcodes[number];
    std::vector<std::uint16_t>& constant_at = program.jitcodes[number].constant_at;
    constant_at.resize(jitcode.code.size());
    std::uint16_t count = 0;
    for (const Jitcode::ConstantSite& site : jitcode.constants)
      constant_at[site.position] = ++count;
  }
}

}  // namespace jitcode
