#include <jitcode/runtime/pattern.hpp>

#include <cmath>

#include <fmt/core.h>

#include <jitcode/runtime/access.hpp>

namespace jitcode {
namespace {

using Form = Literal::Form;

// Bit for bit, so that 0.0 is not -0.0; but any NaN is `nan`.
bool is_same_float(Float a, Float b) {
  return to_word(a) == to_word(b) || (std::isnan(a) && std::isnan(b));
}

std::string format_patterns(const std::vector<Literal>& patterns) {
  std::string text;
  for (const Literal& pattern : patterns) {
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ",
                        pattern.field.empty() ? "" : pattern.field + ": ", format_pattern(pattern));
  }
  return text;
}

}  // namespace

std::string format_pattern(const Literal& pattern) {
  switch (pattern.form) {
    case Form::integer: return std::to_string(pattern.integer);
    case Form::real: return format_float(pattern.real);
    case Form::null: return "null";
    case Form::bytes:
    case Form::unicode: return format_string(pattern.text, pattern.form == Form::unicode);
    case Form::name: return spell_name(pattern.name);
    case Form::array: return fmt::format("{}[{}]", pattern.name, format_patterns(pattern.items));
    case Form::record: {
      const std::string fields =
          pattern.items.empty() ? "{}" : fmt::format("{{ {} }}", format_patterns(pattern.items));
      return pattern.name.empty() ? fields : pattern.name + " " + fields;
    }
    default: return "_";
  }
}

std::string format_pattern(const CallDecl& call) {
  return spell_name(call.name) +
         (call.arguments ? fmt::format("({})", format_patterns(*call.arguments)) : "");
}

void Matcher::capture(const std::string& name, Value value) {
  captures_[name] = {value, value.kind == Kind::ref
                                ? std::make_unique<Root>(cpu_->heap, value.as<Ref>())
                                : nullptr};
}

// A name whose capture never happened is void, and so matches nothing.
Value Matcher::named(const std::string& name) const {
  if (const auto capture = captures_.find(name); capture != captures_.end()) {
    return capture->second.root ? Value::of(capture->second.root->get()) : capture->second.value;
  }
  const auto datum = cpu_->program.value_names.find(name);
  return datum == cpu_->program.value_names.end()
             ? Value{}
             : Value{datum->second.kind, cpu_->evaluate(datum->second)};
}

bool Matcher::fail(const Literal& pattern, Value value) {
  failed_pattern_ = &pattern;
  failed_value_ = value;
  failed_path_.clear();
  complaint_.clear();
  return false;
}

bool Matcher::fail_within(const std::string& step) {
  failed_path_.insert(0, step);
  return false;
}

Matcher::Mismatch Matcher::mismatch() const {
  std::string expected = format_pattern(*failed_pattern_);
  const bool is_identity =
      failed_pattern_->form == Form::name && named(failed_pattern_->name).kind == Kind::ref;
  if (is_identity) expected += ", that very object";
  return {failed_pattern_->location, failed_path_, std::move(expected),
          complaint_.empty() ? format_value(*cpu_, failed_value_) : complaint_};
}

bool Matcher::matches(const Literal& pattern, Value value) {
  if (pattern.form != Form::anything && value.kind == Kind::ref &&
      !cpu_->check_known(value.as<Ref>())) {
    return fail(pattern, value);
  }
  if (!matches_form(pattern, value)) return false;
  if (!pattern.capture.empty()) capture(pattern.capture, value);
  return true;
}

bool Matcher::matches_form(const Literal& pattern, Value value) {
  bool is_match = true;
  switch (pattern.form) {
    case Form::integer: is_match = value == Value::of(pattern.integer); break;
    case Form::real:
      is_match = value.kind == Kind::float_ && is_same_float(value.as<Float>(), pattern.real);
      break;
    case Form::null: is_match = value == Value::of(Ref()) || value == Value::of(Int{0}); break;
    case Form::bytes:
    case Form::unicode:
      is_match =
          value.kind == Kind::ref &&
          value.as<Ref>().is_in({pattern.form == Form::bytes ? kStringType : kUnicodeType, 1}) &&
          text_of(*cpu_, value.as<Ref>()) == pattern.text;
      break;
    case Form::name: {
      const Value meant = named(pattern.name);
      const Type* const type =
          meant.kind == Kind::int_ ? cpu_->program.class_at(meant.as<Int>()) : nullptr;
      is_match = type != nullptr && value.kind == Kind::ref ? value.as<Ref>().is_in(type->family)
                                                            : value == meant;
      break;
    }
    case Form::record: {
      const std::optional<Record> record = Record::of(*cpu_, value);
      const Type* const type = cpu_->program.type_named(pattern.name);
      if (record && (type == nullptr || type->family.contains(record->type().id())))
        return matches_record(pattern, *record);
      is_match = false;
      break;
    }
    case Form::array: return matches_array(pattern, value);
    default: break;
  }
  return is_match || fail(pattern, value);
}

bool Matcher::matches_record(const Literal& pattern, const Record& record) {
  for (const Literal& member : pattern.items) {
    const std::optional<Value> value = record.member(member.field);
    if (!value) {
      fail(member, {});
      complaint_ = fmt::format("no such field in `{}`", record.type().name);
    }
    if (!value || !matches(member, *value)) return fail_within("." + member.field);
  }
  return true;
}

bool Matcher::matches_array(const Literal& pattern, Value value) {
  const Type* const type = sequence_type(*cpu_, value);
  if (type == nullptr || type->length_of(value.as<Ref>()) != std::ssize(pattern.items))
    return fail(pattern, value);
  const std::optional<Scalar> scalar = scalar_named(pattern.name);
  if (scalar ? !type->has_scalar_items() || type->fields[0].scalar != scalar
             : !pattern.name.empty() && type != cpu_->program.type_named(pattern.name)) {
    return fail(pattern, value);
  }
  Int index = 0;
  for (const Literal& item : pattern.items) {
    if (!matches_item(item, value.as<Ref>(), index)) return fail_within(fmt::format("[{}]", index));
    ++index;
  }
  return true;
}

bool Matcher::matches_item(const Literal& pattern, Ref array, Int index) {
  if (cpu_->type_of(array).has_scalar_items())
    return matches(pattern, item_of(*cpu_, array, index));
  if (pattern.form == Form::anything) return true;
  if (pattern.form == Form::record)
    return matches_record(pattern, Record::of_item(*cpu_, array, index));
  fail(pattern, {});
  complaint_ = "a struct";
  return false;
}

bool Matcher::matches(const CallDecl& call, const Arguments& arguments) {
  if (!call.arguments) return true;
  if (call.arguments->size() != arguments.arity().total()) return false;
  for (std::size_t position = 0; position < call.arguments->size(); ++position) {
    if (!matches((*call.arguments)[position], arguments[position]))
      return fail_within(fmt::format("[{}]", position));
  }
  return true;
}

bool Matcher::holds(const HeapExpectation& expectation) {
  Value value = named(expectation.root);
  std::optional<Record> record = Record::of(*cpu_, value);
  for (const Literal& step : expectation.steps) {
    if (value.kind == Kind::ref) cpu_->check_known(value.as<Ref>());
    const Type* const array = step.form == Form::integer ? sequence_type(*cpu_, value) : nullptr;
    const std::optional<Value> member =
        record && step.form == Form::name ? record->member(step.name) : std::nullopt;
    if (!member &&
        (array == nullptr || !is_index(step.integer, array->length_of(value.as<Ref>())))) {
      fail(expectation.pattern, {});
      complaint_ = fmt::format(
          "no {} `{}` in {}", step.form == Form::name ? "field" : "item", format_pattern(step),
          record ? fmt::format("`{}`", record->type().name) : format_value(*cpu_, value));
      return false;
    }
    if (!member && !array->has_scalar_items()) {
      if (&step == &expectation.steps.back())
        return matches_item(expectation.pattern, value.as<Ref>(), step.integer);
      record = Record::of_item(*cpu_, std::exchange(value, {}).as<Ref>(), step.integer);
      continue;
    }
    value = member ? *member : item_of(*cpu_, value.as<Ref>(), step.integer);
    record = Record::of(*cpu_, value);
  }
  return matches(expectation.pattern, value);
}

}  // namespace jitcode
