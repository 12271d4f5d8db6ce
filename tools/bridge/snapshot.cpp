#include <jitcode/tools/bridge/snapshot.hpp>

#include <algorithm>

#include <fmt/format.h>

namespace jitcode::bridge {
namespace {

constexpr Int kNoIndex = -1;

std::string quote(const std::u32string& characters) {
  std::string text = "\"";
  for (const char32_t code : characters) {
    if (code >= ' ' && code <= '~' && code != '"' && code != '\\') {
      text += static_cast<char>(code);
    } else {
      text += fmt::format("\\x{{{:x}}}", std::uint32_t{code});
    }
  }
  return text + '"';
}

}  // namespace

Snapshot::Snapshot(const Cpu& cpu, std::span<const Value> roots, std::size_t budget)
    : cpu_(&cpu), budget_(budget) {
  for (const Value root : roots) add(root, cells_.size(), kNoIndex, {});
  for (std::size_t next = 0; next < met_.size() && cells_.size() < budget_; ++next) {
    if (cpu.type_of(met_[next].object).is_array()) {
      add_array(met_[next]);
    } else {
      add_struct(met_[next]);
    }
  }
}

std::string Snapshot::joined() const {
  std::string text;
  for (const Cell& cell : cells_) text += (text.empty() ? "" : ", ") + cell.text;
  return text;
}

Snapshot::Path Snapshot::path_to(std::size_t cell) const {
  std::vector<std::string> steps;
  for (; cells_[cell].holder != cell; cell = cells_[cell].holder) {
    if (!cells_[cell].field.empty()) steps.push_back(fmt::format(".{}", cells_[cell].field));
    if (cells_[cell].index != kNoIndex) steps.push_back(fmt::format("[{}]", cells_[cell].index));
  }
  return {cell, fmt::format("{}", fmt::join(steps.rbegin(), steps.rend(), ""))};
}

std::string Snapshot::describe(Value value) {
  const Ref ref = value.kind == Kind::ref ? value.as<Ref>() : Ref();
  if (ref.is_unknown()) return fmt::format("<unbound {}>", ref.unknown_number());
  if (!ref.is_object()) return format_value(*cpu_, value);
  const Type& type = cpu_->type_of(ref);
  if (type.id() == kStringType) return quote(text_of(*cpu_, ref));
  if (type.id() == kUnicodeType) return 'u' + quote(text_of(*cpu_, ref));
  if (type.id() == kWeakrefType) return "a weakref";
  const auto [number, is_new] = numbers_.emplace(value.bits, met_.size());
  if (is_new) met_.push_back({ref, cells_.size()});
  return fmt::format("{} #{}{}", printable(type.name), number->second,
                     type.is_array() ? fmt::format(" of {}", type.length_of(ref)) : "");
}

void Snapshot::add(Value value, std::size_t holder, Int index, std::string_view field) {
  if (cells_.size() < budget_) cells_.push_back({describe(value), holder, index, field});
}

// An undeclared layout has room for any field, so only those that are not zero count.
void Snapshot::add_struct(Met met) {
  const Record record = *Record::of(*cpu_, Value::of(met.object));
  std::vector<Record::Member> members = record.members();
  if (record.type().origin == Type::Origin::inferred) {
    std::erase_if(members, [](const Record::Member& member) { return member.value.bits == 0; });
    std::ranges::sort(members, {}, [](const Record::Member& member) {
      return std::pair(printable(member.name), name_of(widest_scalar(member.value.kind)));
    });
    std::string names;
    for (const Record::Member& member : members)
      names += (names.empty() ? "" : ", ") + printable(member.name);
    cells_.push_back({'{' + names + '}', met.cell, kNoIndex, {}});
  }
  for (const Record::Member& member : members) add(member.value, met.cell, kNoIndex, member.name);
}

void Snapshot::add_array(Met met) {
  const Type& type = cpu_->type_of(met.object);
  for (Int index = 0; index < type.length_of(met.object) && cells_.size() < budget_; ++index) {
    if (type.has_scalar_items()) {
      add(item_of(*cpu_, met.object, index), met.cell, index, {});
      continue;
    }
    for (const Record::Member& member : Record::of_item(*cpu_, met.object, index).members())
      add(member.value, met.cell, index, member.name);
  }
}

}  // namespace jitcode::bridge
