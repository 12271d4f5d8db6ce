#include <jitcode/tools/scaffold/hierarchy.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace jitcode::scaffold {
namespace {

using Declared = Hierarchy::Declared;

bool derives_from(const Declared* type, const Declared* base) {
  while (type != nullptr && type != base) type = type->base;
  return type != nullptr;
}

const Declared* root_of(const Declared* type) {
  return type->base == nullptr ? type : root_of(type->base);
}

void rename_in(std::set<Ancestor>& ancestors, Ancestor from, Ancestor to) {
  if (ancestors.erase(from) > 0) ancestors.insert(to);
}

}  // namespace

Hierarchy::Hierarchy(const Code& code, const Inputs& inputs, const Facts& facts, Names& names)
    : code_(&code), inputs_(&inputs), facts_(&facts), names_(&names) {
  const std::vector<std::string> owner_names = name_owners();
  const auto owner_count = static_cast<Ancestor>(owner_names.size());
  const std::vector<Thing> classes = facts.classes();
  std::vector<Lineage> lineages(classes.size());
  std::set<Ancestor> checks;
  for (std::size_t at = 0; at < classes.size(); ++at) {
    for (const Reading& part : facts.parts(classes[at])) {
      lineages[at].add(inputs[part.input], part.value, code);
      if (inputs[part.input].source == Source::is_a)
        checks.insert(owner_count + inputs[part.input].key);
    }
  }
  std::map<Ancestor, Ancestor> identified = identify_checks(lineages);
  Tree tree = find_tree(lineages, code).value_or(Tree());
  for (const Ancestor check : checks)
    tree.try_emplace(identified.try_emplace(check, check).first->second, kNone);
  // Those that no test needs are there for the tests that a person adds.
  for (const Member& member : code.members()) {
    if (member.owner != kNone && !code.owners()[member.owner].is_raw)
      tree.try_emplace(member.owner, kNone);
  }

  for (const auto& [ancestor, base] : tree) {
    const bool is_owner = ancestor < owner_count;
    Declared& type = add(is_owner ? owner_names[ancestor]
                                  : names.take(site_name(inputs[ancestor - owner_count].key)),
                         nullptr);
    type.owner = is_owner ? ancestor : kNone;
    ancestors_[ancestor] = &type;
    variants_[type.name] = {&type};
  }
  for (const auto& [ancestor, base] : tree) {
    if (base == kNone) continue;
    ancestors_[ancestor]->base = ancestors_[base];
    ancestors_[base]->derived.push_back(ancestors_[ancestor]);
  }
  for (const Ancestor check : checks) checked_[check - owner_count] = ancestors_[identified[check]];

  std::map<const Declared*, bool> is_class;  // by root, where a run shows it
  for (std::size_t at = 0; at < classes.size(); ++at) {
    place(classes[at], lineages[at]);
    if (lineages[at].has_vtable || lineages[at].has_no_vtable)
      is_class[root_of(of_classes_[classes[at]])] = lineages[at].has_vtable;
  }
  for (const Member& member : code.members()) member_names_.push_back(member.name);
  for (Declared& type : declared_) {
    if (type.base != nullptr) continue;
    const bool seems_so = type.owner == kNone || code.owners()[type.owner].looks_like_class;
    finish(type, is_class.try_emplace(&type, seems_so).first->second,
           {{false, "slot"}, {true, "slot"}});
  }
}

// A descr finds the type that its longest suffix names, so a name must tell namesakes apart.
std::vector<std::string> Hierarchy::name_owners() const {
  std::map<std::string, int> counts;
  for (const Owner& owner : code_->owners()) ++counts[plain_name(owner.name)];
  std::vector<std::string> names;
  for (const Owner& owner : code_->owners()) {
    const bool needs_module =
        counts[plain_name(owner.name)] > 1 && spell_name(owner.name) == owner.name;
    names.push_back(names_->take(needs_module ? owner.name : plain_name(owner.name)));
  }
  return names;
}

// What passes an `isinstance` and then has its fields read is most likely of the class that was
// checked for. Gives the owner that each such check is taken to be.
std::map<Ancestor, Ancestor> Hierarchy::identify_checks(std::vector<Lineage>& lineages) const {
  const std::vector<Owner>& owners = code_->owners();
  std::map<Ancestor, std::map<OwnerId, int>> companions;
  std::map<OwnerId, int> users;
  for (const Lineage& lineage : std::set(lineages.begin(), lineages.end())) {
    const auto first_check = lineage.is.lower_bound(static_cast<Ancestor>(owners.size()));
    for (auto owner = lineage.is.begin(); owner != first_check; ++owner) {
      ++users[*owner];
      if (owners[*owner].name.ends_with("Root")) continue;
      for (auto check = first_check; check != lineage.is.end(); ++check)
        ++companions[*check][*owner];
    }
  }
  std::map<Ancestor, Ancestor> identified;
  for (const auto& [check, counts] : companions) {
    const OwnerId likeliest =
        std::ranges::max_element(counts, {}, [&](const std::pair<const OwnerId, int>& entry) {
          return std::pair(entry.second - users[entry.first],
                           !sounds_like_base(owners[entry.first]));
        })->first;
    std::vector<Lineage> renamed = lineages;
    for (Lineage& lineage : renamed) {
      rename_in(lineage.is, check, likeliest);
      rename_in(lineage.is_not, check, likeliest);
    }
    if (!find_tree(renamed, *code_)) continue;
    lineages = std::move(renamed);
    identified[check] = likeliest;
  }
  return identified;
}

std::string Hierarchy::site_name(std::uint32_t unknown) const {
  const Unknown& site = code_->program().unknowns[unknown];
  const bool is_except =
      (*code_)[code_->at({site.jitcode, site.offset})].op == Op::goto_if_exception_mismatch;
  return fmt::format("{}_at_{}", is_except ? "Caught" : "Class", site.offset);
}

// For a class that the dump gives no name.
std::string Hierarchy::stem_for(Thing of_class) const {
  const Input& input = (*inputs_)[of_class.identity];
  if (input.source == Source::constant) return site_name(input.key);
  if (input.source == Source::made_class) {
    const auto maker = std::ranges::find_if(code_->steps(), [&](const Step& step) {
      return !step.descrs.empty() && step.descrs[0].pooled == input.key;
    });
    return fmt::format("Made_at_{}", maker->position.offset);
  }
  const bool is_error =
      input.source == Source::class_ && ((*inputs_)[input.parent].source == Source::exception ||
                                         (*inputs_)[input.parent].source == Source::constant);
  return is_error ? "SomeError" : "SomeClass";
}

Declared& Hierarchy::add(std::string name, Declared* base) {
  Declared& type = declared_.emplace_back(Declared{std::move(name), base});
  if (base != nullptr) base->derived.push_back(&type);
  return type;
}

bool Hierarchy::can_be(const Declared& type, Thing of_class) const {
  const bool is_told_apart = facts_->has(of_class, Trait::is_compared) ||
                             (*inputs_)[of_class.identity].source == Source::made_class;
  if (is_told_apart && std::ranges::any_of(type.compared, [&](Thing other) {
        return other.test == kNone || other.test == of_class.test;
      })) {
    return false;
  }
  return std::ranges::all_of(facts_->parts(of_class), [&](const Reading& part) {
    const Input& input = (*inputs_)[part.input];
    const auto slot = type.slots.find(input.key);
    if (input.source != Source::slot || slot == type.slots.end()) return true;
    const Reading& held = slot->second.reading;
    if (held.form != part.form) return false;
    if (part.form == Shape::Form::number || part.value == 0 || held.value == 0)
      return held.value == part.value;
    return part.form == Shape::Form::function || !part.is_used ||
           facts_->target(of_class.test, part) == facts_->target(slot->second.test, held);
  });
}

void Hierarchy::place(Thing of_class, const Lineage& lineage) {
  const Source source = (*inputs_)[of_class.identity].source;
  if (facts_->parts(of_class).empty() && source == Source::class_) return;
  Declared* deepest = nullptr;
  for (const Ancestor ancestor : lineage.is) {
    if (!derives_from(deepest, ancestors_[ancestor])) deepest = ancestors_[ancestor];
  }
  const std::string stem = deepest != nullptr ? deepest->name : stem_for(of_class);
  std::vector<Declared*>& variants = variants_[stem];
  auto variant =
      std::ranges::find_if(variants, [&](const Declared* type) { return can_be(*type, of_class); });
  if (variant == variants.end()) {
    std::string name = stem;
    for (const Reading& part : facts_->parts(of_class)) {
      const Input& input = (*inputs_)[part.input];
      if (name == stem && input.source == Source::slot && input.kind == Kind::int_ &&
          part.form == Shape::Form::number && part.value <= kLongest) {
        name += fmt::format("_{}_{}", code_->members()[input.key].name, part.value);
      }
    }
    variant = variants.insert(variant, &add(names_->take(name), deepest));
  }

  Declared& type = *(of_classes_[of_class] = *variant);
  if (facts_->has(of_class, Trait::is_compared) || source == Source::made_class)
    type.compared.push_back(of_class);
  for (const Reading& part : facts_->parts(of_class)) {
    const Input& input = (*inputs_)[part.input];
    if (input.source != Source::slot) continue;
    SlotValue& held =
        type.slots.try_emplace(input.key, SlotValue{of_class.test, part}).first->second;
    if (part.is_used && !held.reading.is_used) held = {of_class.test, part};
  }
}

// `members` are the names that its bases have, each with whether it is a slot's.
void Hierarchy::finish(Declared& type, bool is_class,
                       std::set<std::pair<bool, std::string>> members) {
  type.is_class = is_class;
  in_order_.push_back(&type);
  for (MemberId id = 0; type.owner != kNone && id < member_names_.size(); ++id) {
    const Member& member = code_->members()[id];
    if (member.owner != type.owner) continue;
    while (!members.emplace(member.is_slot, member_names_[id]).second)
      member_names_[id] += fmt::format("_{}", jitcode::name_of(member.kind));
  }
  for (Declared* derived : type.derived) finish(*derived, is_class, members);
}

const std::string& Hierarchy::name_of(Thing of_class) const {
  const auto found = of_classes_.find(of_class);
  return found == of_classes_.end() ? object_ : found->second->name;
}

const Declared* Hierarchy::declaring(OwnerId owner) const {
  const auto found = ancestors_.find(owner);
  return found == ancestors_.end() ? nullptr : found->second;
}

}  // namespace jitcode::scaffold
