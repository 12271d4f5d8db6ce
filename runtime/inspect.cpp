#include <jitcode/runtime/inspect.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <jitcode/runtime/access.hpp>

namespace jitcode {
namespace {

bool is_string(const Type& type) { return type.id() == kStringType || type.id() == kUnicodeType; }

bool names_open_field(std::string_view name, std::string_view field) {
  if (!field.ends_with(name)) return false;
  field.remove_suffix(name.size());
  return field.empty() || field.ends_with('.') || field.ends_with(".inst_");
}

class Formatter {
 public:
  Formatter(const Cpu& cpu, std::size_t budget) : cpu_(&cpu), budget_(budget) {}

  std::string format(Value value) {
    budget_ -= std::min<std::size_t>(budget_, 1);
    switch (value.kind) {
      case Kind::int_: return std::to_string(value.as<Int>());
      case Kind::float_: return format_float(value.as<Float>());
      case Kind::ref: return format_ref(value.as<Ref>());
      default: return "void";
    }
  }

  std::string format_contents(Ref ref) {
    const Type& type = cpu_->type_of(ref);
    const bool is_cut = path_.size() >= kDeepest || std::ranges::count(path_, ref) > 0;
    const std::size_t saved = is_cut ? std::exchange(budget_, 0) : 0;
    path_.push_back(ref);
    const std::optional<Record> record = Record::of(*cpu_, Value::of(ref));
    std::string text = record ? type.name + " " + format_record(*record) : format_array(ref, type);
    path_.pop_back();
    budget_ += saved;
    return text;
  }

 private:
  static constexpr std::size_t kDeepest = 8;
  static constexpr std::size_t kCharactersPerValue = 16;

  std::string format_ref(Ref ref) {
    const Program& program = cpu_->program;
    if (ref.is_null()) return "null";
    if (ref.is_tagged()) return fmt::format("<* {}>", ref.tagged_value());
    if (ref.is_unknown())
      return fmt::format("<unbound {}>", program.site_of(program.unknowns[ref.unknown_number()]));
    if (is_string(cpu_->type_of(ref))) return format_text(ref);
    if (const std::string_view name = cpu_->name_of_prebuilt(ref); !name.empty())
      return spell_name(name);

    return format_contents(ref);
  }

  // A string that is the value itself is shown whole.
  [[nodiscard]] std::string format_text(Ref string) const {
    const std::u32string text = text_of(*cpu_, string);
    const std::size_t shown =
        path_.empty() && budget_ > kDeepest ? text.size() : (budget_ + 4) * kCharactersPerValue;
    return format_string(text.substr(0, shown), string.type() == kUnicodeType) +
           (shown < text.size() ? "..." : "");
  }

  template <class FormatItem>
  std::string format_items(std::size_t count, FormatItem format_item) {
    std::string text;
    for (std::size_t index = 0; index < count; ++index) {
      if (index > 0) text += ", ";
      if (budget_ == 0) return text + "...";
      text += format_item(index);
    }
    return text;
  }

  std::string format_record(const Record& record) {
    std::vector<Record::Member> members = record.members();
    // An undeclared layout has room for fields that this object may not have.
    if (record.type().origin == Type::Origin::inferred) {
      std::erase_if(members, [](const Record::Member& member) { return member.value.bits == 0; });
    }
    if (members.empty()) {
      budget_ -= std::min<std::size_t>(budget_, 1);
      return "{}";
    }
    return fmt::format("{{ {} }}", format_items(members.size(), [&](std::size_t index) {
                         return fmt::format("{}: {}", members[index].name,
                                            format(members[index].value));
                       }));
  }

  std::string format_array(Ref array, const Type& type) {
    const bool is_named = type.origin == Type::Origin::declared && !type.name.ends_with("[]");
    return fmt::format(
        "{}[{}]", is_named ? type.name : "",
        format_items(static_cast<std::size_t>(type.length_of(array)), [&](std::size_t at) {
          const auto index = static_cast<Int>(at);
          return type.has_scalar_items() ? format(item_of(*cpu_, array, index))
                                         : format_record(Record::of_item(*cpu_, array, index));
        }));
  }

  const Cpu* cpu_;
  std::size_t budget_;
  std::vector<Ref> path_;
};

}  // namespace

std::optional<Record> Record::of(const Cpu& cpu, Value value) {
  if (value.kind == Kind::ref && value.as<Ref>().is_object() &&
      !cpu.type_of(value.as<Ref>()).is_array()) {
    return Record(cpu, cpu.type_of(value.as<Ref>()), value.as<Ref>().at(0));
  }
  const RawAddress address(value.as<Int>());
  const RawMemory::Block* const block =
      value.kind == Kind::int_ && address.offset() == 0 ? cpu.raw.block_of(address) : nullptr;
  if (block == nullptr || block->type == TypeId::none) return std::nullopt;
  return Record(cpu, cpu.program.types[block->type], block->bytes);
}

Record Record::of_item(const Cpu& cpu, Ref array, Int index) {
  const Type& type = cpu.type_of(array);
  return {cpu, type, array.at(item_offset(index, type.item_size))};
}

Value Record::read(const Field& field) const {
  Word bits = load_scalar(field.scalar, bytes_ + field.offset);
  if (field.scalar == Scalar::ref && type_->shape == Type::Shape::raw && bits != 0)
    bits = to_word(cpu_->prebuilt(bits - 1));
  return {kind_of(field.scalar), bits};
}

std::vector<Record::Member> Record::members() const {
  std::vector<Member> members;
  for (const Field* field : cpu_->program.types.all_fields(type_->id())) {
    if (!field->name.empty()) {
      members.push_back({field->name, read(*field)});
      continue;
    }
    for (Ref cell = read(*field).as<Ref>(); !cell.is_null();
         cell = load<Ref>(cell.at(OpenField::kNextOffset))) {
      const OpenField& open =
          cpu_->program.open_fields[load<Word>(cell.at(OpenField::kNumberOffset))];
      members.push_back({open.name, {open.kind, load<Word>(cell.at(OpenField::kValueOffset))}});
    }
  }
  return members;
}

std::optional<Value> Record::member(std::string_view name) const {
  if (type_->origin != Type::Origin::inferred) {
    const Field* const field = cpu_->program.field_named(*type_, name).field;
    return field == nullptr ? std::nullopt : std::optional(read(*field));
  }
  // Of two with this name, one was most likely never written.
  std::optional<Value> found;
  for (const Member& member : members()) {
    if (names_open_field(name, member.name) && (!found || found->bits == 0)) found = member.value;
  }
  return found;
}

const Type* sequence_type(const Cpu& cpu, Value value) {
  const bool is_sequence = value.kind == Kind::ref && value.as<Ref>().is_object() &&
                           cpu.type_of(value.as<Ref>()).is_array();
  return is_sequence ? &cpu.type_of(value.as<Ref>()) : nullptr;
}

Value item_of(const Cpu& cpu, Ref sequence, Int index) {
  const Type& type = cpu.type_of(sequence);
  const Scalar scalar = type.fields[0].scalar;
  return {kind_of(scalar),
          load_scalar(scalar, sequence.at(item_offset(index, type.item_size, type.size)))};
}

std::u32string text_of(const Cpu& cpu, Ref string) {
  std::u32string text;
  for (Int index = 0; index < string.length(kStringItemsOffset); ++index)
    text += item_of(cpu, string, index).as<char32_t>();
  return text;
}

std::string format_value(const Cpu& cpu, Value value, std::size_t budget) {
  return Formatter(cpu, budget).format(value);
}

std::string format_contents(const Cpu& cpu, Ref object) {
  return Formatter(cpu, kDefaultBudget).format_contents(object);
}

std::string format_call(const Cpu& cpu, const Function& function) {
  constexpr std::size_t kBudgetPerArgument = 8;
  std::string arguments;
  for (std::size_t index = 0; index < cpu.arguments.arity().total(); ++index) {
    arguments +=
        (index == 0 ? "" : ", ") + format_value(cpu, cpu.arguments[index], kBudgetPerArgument);
  }
  return fmt::format("{}({})", spell_name(function.name), arguments);
}

}  // namespace jitcode
