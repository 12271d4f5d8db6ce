#include <jitcode/tools/scaffold/lineage.hpp>

#include <algorithm>

namespace jitcode::scaffold {
namespace {

using Group = std::vector<const Lineage*>;

// Lineages that share an ancestor are in one tree. Its root can be any ancestor that none of them
// rules out, and what is left once that is placed falls into subtrees in the same way.
class Planter {
 public:
  explicit Planter(const Code& code) : owners_(&code.owners()) {}

  bool plant(const Group& lineages, Ancestor base) {
    for (const Group& group : split(lineages)) {
      const auto has = [&](bool Lineage::* trait) {
        return std::ranges::any_of(group, [&](const Lineage* lineage) { return lineage->*trait; });
      };
      const Ancestor root = choose_root(group);
      if (root == kNone || (has(&Lineage::has_vtable) && has(&Lineage::has_no_vtable)))
        return false;
      tree[root] = base;
      if (!plant(group, root)) return false;
    }
    return true;
  }

  Tree tree;

 private:
  [[nodiscard]] std::vector<Group> split(const Group& lineages) const {
    std::map<Ancestor, Group> having;
    for (const Lineage* lineage : lineages) {
      for (const Ancestor ancestor : lineage->is) {
        if (!tree.contains(ancestor)) having[ancestor].push_back(lineage);
      }
    }
    std::vector<Group> groups;
    std::set<const Lineage*> grouped;
    while (!having.empty()) {
      Group& group = groups.emplace_back();
      for (std::vector pending = {having.begin()->first}; !pending.empty();) {
        const auto node = having.extract(pending.back());
        pending.pop_back();
        if (node.empty()) continue;
        for (const Lineage* lineage : node.mapped()) {
          if (!grouped.insert(lineage).second) continue;
          group.push_back(lineage);
          pending.insert(pending.end(), lineage->is.begin(), lineage->is.end());
        }
      }
    }
    return groups;
  }

  [[nodiscard]] Ancestor choose_root(const Group& group) const {
    std::map<Ancestor, int> counts;
    for (const Lineage* lineage : group) {
      for (const Ancestor ancestor : lineage->is) {
        if (!tree.contains(ancestor)) ++counts[ancestor];
      }
    }
    for (const Lineage* lineage : group) {
      for (const Ancestor ancestor : lineage->is_not) counts.erase(ancestor);
    }
    const auto rank = [&](const std::pair<const Ancestor, int>& entry) {
      const Owner* const owner = entry.first < owners_->size() ? &(*owners_)[entry.first] : nullptr;
      return std::tuple(owner != nullptr && owner->name.ends_with("Root"), entry.second,
                        owner != nullptr && sounds_like_base(*owner),
                        owner != nullptr ? -std::ssize(plain_name(owner->name)) : 0);
    };
    return counts.empty() ? kNone : std::ranges::max_element(counts, {}, rank)->first;
  }

  const std::vector<Owner>* owners_;
};

}  // namespace

bool sounds_like_base(const Owner& owner) {
  const std::string name = plain_name(owner.name);
  return std::ranges::any_of(
      std::array{"Root", "Base", "Abstract", "OperationError"},
      [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

void Lineage::add(const Input& input, Word value, const Code& code) {
  if (input.source == Source::has_owner) is.insert(input.key);
  if (input.source == Source::is_a) {
    (value != 0 ? is : is_not).insert(static_cast<Ancestor>(code.owners().size()) + input.key);
    has_vtable = true;
  }
  has_vtable = has_vtable || input.is(Trait::has_vtable);
  has_no_vtable = has_no_vtable || input.is(Trait::has_no_vtable);
}

std::optional<Tree> find_tree(std::span<const Lineage> lineages, const Code& code) {
  Group all;
  for (const Lineage& lineage : lineages) {
    if (lineage.has_vtable && lineage.has_no_vtable) return std::nullopt;
    all.push_back(&lineage);
  }
  Planter planter(code);
  return planter.plant(all, kNone) ? std::optional(std::move(planter.tree)) : std::nullopt;
}

bool Agreement::admit(const Path& path) {
  std::map<InputId, Lineage> touched;
  for (const Reading& reading : path.readings) {
    const Input& input = (*inputs_)[reading.input];
    const auto agreed = shared_.find(reading.input);
    if (agreed != shared_.end() && agreed->second != reading.value) return false;
    if (input.source < Source::is_a) continue;
    const auto earlier = of_shared_classes_.find(input.parent);
    Lineage& lineage =
        touched
            .try_emplace(input.parent,
                         earlier == of_shared_classes_.end() ? Lineage() : earlier->second)
            .first->second;
    lineage.add(input, reading.value, *code_);
  }

  // Most runs ask nothing new of the tree.
  std::vector<Lineage> lineages;
  for (const auto& [identity, lineage] : touched) {
    if (!lineages_.contains(lineage)) lineages.push_back(lineage);
  }
  if (!lineages.empty()) {
    lineages.insert(lineages.end(), lineages_.begin(), lineages_.end());
    if (!find_tree(lineages, *code_)) return false;
  }

  for (auto& [identity, lineage] : touched) {
    lineages_.insert(lineage);
    if ((*inputs_)[identity].is_shared) of_shared_classes_[identity] = std::move(lineage);
  }
  for (const Reading& reading : path.readings) {
    if ((*inputs_)[reading.input].is_shared) shared_[reading.input] = reading.value;
  }
  return true;
}

}  // namespace jitcode::scaffold
