#include <jitcode/runtime/link/inferred_types.hpp>

#include <algorithm>
#include <map>

namespace jitcode {
namespace {

// Keeps objects small when a whole interpreter's fields fall into one group.
constexpr std::size_t kMostInlineFields = 48;

// Room for a member of a raw struct whose size no text gives, such as a timespec in a stat.
constexpr std::uint32_t kEmbeddedWords = 32;

template <class Items>
std::uint32_t count_of(const Items& items) {
  return static_cast<std::uint32_t>(items.size());
}

}  // namespace

std::uint32_t InferredTypes::new_group() { return leaders_.emplace_back(count_of(leaders_)); }

std::uint32_t InferredTypes::group_of_owner(const std::string& owner) {
  const auto [entry, is_new] = owner_groups_.emplace(owner, 0);
  if (is_new) entry->second = new_group();
  return entry->second;
}

std::uint32_t InferredTypes::leader(std::uint32_t group) {
  while (leaders_[group] != group) group = leaders_[group] = leaders_[leaders_[group]];
  return group;
}

void InferredTypes::join(std::uint32_t group, std::uint32_t other) {
  const std::uint32_t first = leader(group);
  leaders_[leader(other)] = first;
}

InferredTypes::Ticket InferredTypes::note_struct(const std::string& text, const std::string& owner,
                                                 bool has_vtable) {
  const std::string& name = owner.empty() ? text : owner;
  const auto [entry, is_new] =
      struct_tickets_.emplace(std::pair(name, has_vtable), count_of(structs_));
  if (is_new)
    structs_.push_back({name, has_vtable, owner.empty() ? new_group() : group_of_owner(owner)});
  return entry->second;
}

InferredTypes::Ticket InferredTypes::note_field(const std::string& owner, const std::string& name,
                                                Kind kind) {
  const std::string full_name = owner.empty() ? name : owner + "." + name;
  const auto [entry, is_new] =
      field_tickets_.emplace(std::pair(full_name, kind), count_of(fields_));
  if (is_new) {
    fields_.push_back({group_of_owner(owner), {.scalar = widest_scalar(kind)}});
    linking_->program.open_fields.push_back({full_name, kind});
  }
  return entry->second;
}

void InferredTypes::note_together(Ticket made, Ticket field) {
  join(structs_[made].group, fields_[field].group);
}

InferredTypes::Ticket InferredTypes::note_array(const std::string& text, const std::string& type,
                                                Kind item) {
  const std::string& name = type.empty() ? text : type;
  const auto [entry, is_new] = array_tickets_.emplace(name, count_of(arrays_));
  if (is_new) {
    Array& array = arrays_.emplace_back(Array{name, !type.empty()});
    for (const LowLevelType::Member& member : parse_low_level_type(type).members) {
      if (const std::optional<Scalar> scalar = scalar_named(member.scalar))
        array.members.push_back({member.name, *scalar});
    }
  }
  Array& array = arrays_[entry->second];
  if (array.item == Kind::void_) array.item = item;
  if (item != Kind::void_ && item != array.item) array.has_mixed_items = true;
  return entry->second;
}

InferredTypes::Ticket InferredTypes::note_interior(const std::string& type, const std::string& name,
                                                   Kind kind) {
  const auto [entry, is_new] =
      interior_tickets_.emplace(std::tuple(type, name, kind), count_of(interiors_));
  const Ticket ticket = entry->second;
  if (!is_new) return ticket;
  interiors_.emplace_back();
  std::vector<Member>& members =
      type.empty() ? loose_members_ : arrays_[note_array(type, type, Kind::void_)].members;
  const auto stated =
      type.empty() ? members.end() : std::ranges::find(members, name, &Member::name);
  if (stated == members.end() || stated->interior != kNone) {
    members.push_back({name, widest_scalar(kind), ticket});
  } else if (kind_of(stated->scalar) == kind) {
    stated->interior = ticket;
  }
  return ticket;
}

InferredTypes::RawStruct& InferredTypes::raw_struct(const std::string& name) {
  const auto [entry, is_new] = raw_numbers_.emplace(name, raw_structs_.size());
  if (is_new) raw_structs_.push_back({name});
  return raw_structs_[entry->second];
}

void InferredTypes::note_raw_struct(const LowLevelType& type, const std::string& embedded) {
  RawStruct& raw = raw_struct(type.name);
  for (const LowLevelType::Member& member : type.members) {
    if (raw.is_embedded.emplace(member.name, false).second) raw.members.push_back(member.name);
  }
  if (embedded.empty()) return;
  if (!raw.is_embedded.contains(embedded)) raw.members.push_back(embedded);
  raw.is_embedded[embedded] = true;
}

void InferredTypes::note_raw_field(const std::string& owner, const std::string& name) {
  RawStruct& raw = raw_struct(owner);
  if (!raw.is_embedded.contains(name)) raw.members.push_back(name);
  raw.is_embedded[name] = false;
}

void InferredTypes::make_types() {
  make_structs();
  make_arrays();
  make_raw_structs();
}

void InferredTypes::make_structs() {
  // An object that is filled in by a callee shows no fields. Those that were never seen together
  // with anything most likely belong to each other.
  std::vector<std::uint8_t> has_struct(leaders_.size());
  std::vector<std::uint8_t> has_field(leaders_.size());
  for (const Struct& made : structs_) has_struct[leader(made.group)] = 1;
  for (const OpenUse& field : fields_) has_field[leader(field.group)] = 1;
  const std::uint32_t rest = new_group();
  for (std::uint32_t group = 0; group < rest; ++group) {
    if (has_struct[group] != has_field[group]) join(group, rest);
  }

  std::map<std::uint32_t, std::pair<std::vector<Ticket>, std::vector<Ticket>>> groups;
  for (Ticket made = 0; made < structs_.size(); ++made)
    groups[leader(structs_[made].group)].first.push_back(made);
  for (Ticket field = 0; field < fields_.size(); ++field) {
    std::vector<Ticket>& fields = groups[leader(fields_[field].group)].second;
    if (fields.size() < kMostInlineFields) fields.push_back(field);
  }
  for (const auto& [group, tickets] : groups) make_family(tickets.first, tickets.second);

  for (const Struct& made : structs_) {
    if (made.has_vtable)
      declared_->add_vtable(linking_->program.types[made.type->id()], TypeId::none);
  }
}

void InferredTypes::make_family(const std::vector<Ticket>& structs,
                                const std::vector<Ticket>& fields) {
  if (structs.empty()) return;
  TypeTable& types = linking_->program.types;
  Type& layout = types.add_struct("an undeclared struct");
  layout.origin = Type::Origin::inferred;
  if (fields.size() < fields_.size()) types.add_field(layout, "", Scalar::ref);
  for (const Ticket field : fields) {
    Placed& placed = fields_[field].placed;
    placed.offset =
        types.add_field(layout, linking_->program.open_fields[field].name, placed.scalar).offset;
  }
  for (const Ticket made : structs) {
    Type& type = types.add_struct(structs_[made].text, layout.id());
    type.origin = Type::Origin::inferred;
    structs_[made].type = &type;
  }
  for (const Ticket field : fields) fields_[field].placed.owners = layout.family;
}

// Each member's descr fits the arrays from `first` up to `type`.
void InferredTypes::add_items(Type& type, const std::vector<Member>& members, TypeId first) {
  TypeTable& types = linking_->program.types;
  for (const Member& member : members) types.add_field(type, member.name, member.scalar);
  const TypeRange owners = {
      first, static_cast<std::uint32_t>(types.next_id()) - static_cast<std::uint32_t>(first)};
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (members[index].interior == kNone) continue;
    interiors_[members[index].interior] = {owners, type.fields[index].offset, members[index].scalar,
                                           type.item_size};
  }
}

void InferredTypes::make_arrays() {
  TypeTable& types = linking_->program.types;
  const auto make = [&](Array& array, const std::vector<Member>& members, TypeId first) -> Type& {
    Type& type = types.add_array(array.name);
    type.origin = Type::Origin::inferred;
    array.type = &type;
    add_items(type, members, first);
    return type;
  };
  // A translated dump does not say which array an interior field is in. So an array whose items
  // are never read or written whole has room for all such fields.
  const TypeId first = types.next_id();
  for (Array& array : arrays_) {
    if (!array.is_named && array.item == Kind::void_ && !loose_members_.empty())
      make(array, loose_members_, first).may_be_retyped = true;
  }
  for (Array& array : arrays_) {
    if (array.type != nullptr) continue;
    if (array.members.empty() && array.item != Kind::void_ && !array.has_mixed_items) {
      array.type = &declared_->array_of(widest_scalar(array.item), Type::Origin::inferred);
      continue;
    }
    const bool is_known = !array.members.empty();
    if (!is_known) array.members.push_back({"", Scalar::i64});
    make(array, array.members, types.next_id()).may_be_retyped = !is_known;
  }
}

void InferredTypes::make_raw_structs() {
  TypeTable& types = linking_->program.types;
  for (RawStruct& raw : raw_structs_) {
    Type& type = types.add_raw(raw.name);
    type.origin = Type::Origin::inferred;
    for (const std::string& member : raw.members) {
      types.add_field(type, member, Scalar::i64, raw.is_embedded.at(member) ? kEmbeddedWords : 1);
    }
    raw.type = &type;
  }
}

}  // namespace jitcode
