#include <jitcode/tools/scaffold/values.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <jitcode/tools/scaffold/layout.hpp>
#include <jitcode/tools/scaffold/world.hpp>

namespace jitcode::scaffold {
namespace {

using Form = Shape::Form;

// "ll_concat", for "Owner.ll_concat__GcArray_Signed".
std::string short_name(std::string_view callee) {
  constexpr std::size_t kLongestStem = 24;
  const std::string name = plain_name(callee);
  return name.substr(0, std::min(name.find("__", name.find_first_not_of('_')), kLongestStem));
}

Literal as_member(std::string field, Literal value) {
  value.field = std::move(field);
  return value;
}

}  // namespace

std::string Values::stem_for(InputId identity) const {
  const Input& input = (*inputs_)[identity];
  switch (input.source) {
    case Source::argument: return fmt::format("{}{}", letter_of(input.kind), input.key);
    case Source::exception: return "error";
    case Source::field:
    case Source::slot: return code_->members()[input.key].name;
    case Source::item: return stem_for(input.parent) + "_item";
    case Source::constant: {
      const OwnerId owner = code_->owner_of_constant(input.key);
      return fmt::format("{}_at_{}",
                         owner == kNone ? "prebuilt" : plain_name(code_->owners()[owner].name),
                         code_->program().unknowns[input.key].offset);
    }
    default: break;
  }
  const Step& call = (*code_)[input.key];
  const std::optional<NamedCall> callee = named_call(code_->program().bytecode, *call.instruction);
  return callee ? "from_" + short_name(callee->name) : fmt::format("from_{}", call.position.offset);
}

std::vector<std::uint32_t> Values::noted(Thing thing, Trait trait) const {
  std::vector<std::uint32_t> indexes;
  for (const Reading& part : facts_->parts(thing)) {
    if ((*inputs_)[part.input].is(trait)) indexes.push_back((*inputs_)[part.input].index);
  }
  return indexes;
}

const std::string& Values::class_of(Thing instance) const {
  const Reading* const of_class = facts_->part(instance, Source::class_);
  return hierarchy_->name_of(of_class != nullptr ? facts_->target(instance.test, *of_class)
                                                 : Thing());
}

Literal Values::of(std::uint32_t test, const Reading& reading) {
  const Input& input = (*inputs_)[reading.input];
  if (reading.form == Form::number) return number(input.kind, reading.value);
  if (reading.value == 0 || (!reading.is_used && input.source != Source::constant))
    return number(input.kind, 0);
  const Thing target = facts_->target(test, reading);
  if (reading.form == Form::vtable) return named(hierarchy_->name_of(target));
  if (reading.form != Form::function) return of_thing(target, reading.form);
  const std::string_view function = name_of_function(*code_, (*inputs_)[target.identity]);
  functions_.insert(function);
  return named(std::string(function));
}

Literal Values::of_alike(const Reading& constant) {
  Literal value = contents(facts_->target(kNone, constant), Form::object);
  if (value.form != Literal::Form::record) {
    value.text = U"some text";
    return value;
  }
  objects_.push_back({names_->take("some_" + plain_name(value.name)), kNone, std::move(value)});
  return named(objects_.back().name);
}

Literal Values::of_thing(Thing thing, Form form) {
  if (const auto known = named_.find(thing); known != named_.end()) return named(known->second);
  const std::vector<std::uint32_t> types = noted(thing, Trait::type);
  const bool is_text = form == Form::object && !types.empty() &&
                       code_->program().types[TypeId{types[0]}].size == kStringItemsOffset;
  if (form == Form::object && types.empty() && thing.test != kNone && class_of(thing) == "object")
    return token(thing);
  const bool is_constant = (*inputs_)[thing.identity].source == Source::constant;
  if (!facts_->has(thing, Trait::is_written) &&
      (is_text || (facts_->references(thing) <= 1 && !is_constant))) {
    return contents(thing, form);
  }
  const std::string name = named_[thing] =
      names_->take(stem_for(thing.identity) +
                   (thing.test == kNone ? "" : fmt::format("_in_{}", thing.test + 1)));
  Literal value = contents(thing, form);
  objects_.push_back({name, thing.test, std::move(value)});
  return named(name);
}

Literal Values::token(Thing thing) {
  const std::string stem = stem_for(thing.identity);
  std::string& name = token_names_[{stem, token_counts_[{thing.test, stem}]++}];
  if (name.empty()) {
    name = names_->take(stem);
    tokens_.push_back({name, kNone, instance(thing)});
  }
  return named(named_[thing] = name);
}

Literal Values::contents(Thing thing, Form form) {
  if (form == Form::raw) return block(thing);
  const std::vector<std::uint32_t> types = noted(thing, Trait::type);
  return types.empty() ? instance(thing)
                       : sequence(thing, code_->program().types[TypeId{types[0]}]);
}

Literal Values::instance(Thing thing) {
  Literal record = {.form = Literal::Form::record, .name = class_of(thing)};
  for (const Reading& part : facts_->parts(thing)) {
    const Input& input = (*inputs_)[part.input];
    if (input.source == Source::field && part.is_used)
      record.items.push_back(as_member(hierarchy_->name_of(input.key), of(thing.test, part)));
  }
  return record;
}

Literal Values::sequence(Thing thing, const Type& type) {
  const std::size_t length = facts_->part(thing, Source::length)->value;
  const Scalar scalar = type.fields[0].scalar;
  Literal array = {.form = Literal::Form::array,
                   .name = type.has_scalar_items() ? std::string(name_of(scalar)) : type.name};
  array.items.resize(length, type.has_scalar_items() ? number(kind_of(scalar), 0)
                                                     : Literal{.form = Literal::Form::record});
  for (const Reading& part : facts_->parts(thing)) {
    const Input& input = (*inputs_)[part.input];
    if (input.source != Source::item || input.index >= length) continue;
    const auto field = std::ranges::find(type.fields, input.key, &Field::offset);
    if (field == type.fields.end() || field->scalar != input.scalar) continue;
    if (type.has_scalar_items()) {
      array.items[input.index] = of(thing.test, part);
    } else {
      array.items[input.index].items.push_back(as_member(field->name, of(thing.test, part)));
    }
  }
  if (type.size != kStringItemsOffset) return array;
  Literal text = {.form = type.id() == kStringType ? Literal::Form::bytes : Literal::Form::unicode};
  for (const Literal& item : array.items) text.text += static_cast<char32_t>(item.integer);
  return text;
}

// A struct, if only its fields were used; else an array, of bytes if its items differ.
Literal Values::block(Thing thing) {
  std::vector<const Reading*> cells;
  for (const Reading& part : facts_->parts(thing)) {
    if ((*inputs_)[part.input].source == Source::item) cells.push_back(&part);
  }
  const std::vector<std::uint32_t> layouts = noted(thing, Trait::type);
  if (layouts.size() == 1 && TypeId{layouts[0]} != TypeId::none) {
    const Type& type = code_->program().types[TypeId{layouts[0]}];
    Literal record = {.form = Literal::Form::record, .name = spell_name(type.name)};
    for (const Reading* cell : cells) {
      const auto field =
          std::ranges::find(type.fields, (*inputs_)[cell->input].index, &Field::offset);
      record.items.push_back(as_member(spell_name(field->name), of(thing.test, *cell)));
    }
    raw_structs_.insert(type.id());
    return record;
  }

  Scalar scalar = cells.empty() ? Scalar::u8 : (*inputs_)[cells[0]->input].scalar;
  for (const Reading* cell : cells) {
    const Input& input = (*inputs_)[cell->input];
    if (input.scalar != scalar || input.index % size_of(scalar) != 0) scalar = Scalar::u8;
  }
  std::uint32_t extent = 1;
  for (const std::uint32_t end : noted(thing, Trait::extent)) extent = std::max(extent, end);
  Literal array = {.form = Literal::Form::array, .name = fmt::format("raw {}", name_of(scalar))};
  array.items.resize((extent + size_of(scalar) - 1) / size_of(scalar), number(kind_of(scalar), 0));
  for (const Reading* cell : cells) {
    const Input& input = (*inputs_)[cell->input];
    if (input.scalar == scalar) {
      array.items[input.index / size_of(scalar)] = of(thing.test, *cell);
      continue;
    }
    for (std::uint32_t byte = 0; byte < size_of(input.scalar); ++byte)
      array.items[input.index + byte] = number(Kind::int_, (cell->value >> (8 * byte)) & 0xFF);
  }
  return array;
}

}  // namespace jitcode::scaffold
