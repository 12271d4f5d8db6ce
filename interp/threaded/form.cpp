#include <jitcode/interp/threaded/form.hpp>

#include <algorithm>
#include <limits>

#include <absl/container/flat_hash_map.h>

namespace jitcode::threaded {
namespace {

constexpr Word kLargestSize = std::numeric_limits<Slot>::max();

Form load(Action action, Scalar scalar) {
  return form(action, size_of(scalar) == sizeof(Word) ? Scalar::i64 : scalar);
}

Form store(Action action, Scalar scalar) {
  return form(action,
              scalar == Scalar::ref ? scalar : int_scalar(size_of(scalar), false).value_or(scalar));
}

std::optional<Form> call_form(Callee callee) {
  switch (callee) {
    case Callee::jitcode: return form(Action::call);
    case Callee::computed: return form(Action::call_computed);
    case Callee::floored_div: return form(Action::floored_div);
    case Callee::floored_mod: return form(Action::floored_mod);
    case Callee::square_root: return form(Action::square_root);
    default: return std::nullopt;
  }
}

std::optional<Form> field_form(const Node& node, Role role) {
  const Kind result = info(node.op).result;
  const auto& field = std::get<FieldDescr>(*node.descrs);
  if (field.offset > kLargestSize || node.inputs.size() != (result != Kind::void_ ? 1U : 2U))
    return std::nullopt;
  if (role == Role::field) {
    return result != Kind::void_ ? load(Action::load_field, field.scalar)
                                 : store(Action::store_field, field.scalar);
  }
  const bool reads_number = result == Kind::int_ || result == Kind::float_;
  return field.is_slot && reads_number ? std::optional(load(Action::load_slot, field.scalar))
                                       : std::nullopt;
}

// The ops with one descr are told apart by their operands, which covers all their spellings.
std::optional<Form> access_form(const Node& node) {
  const OpInfo& op = info(node.op);
  const Role role = op.parameters().back().role;
  const bool has_result = op.result != Kind::void_;
  if (node.inputs.size() + 1 != op.parameter_count) return std::nullopt;
  if (role == Role::size) {
    const bool is_small =
        std::get<SizeDescr>(*node.descrs).type->bytes_for(0) < Heap::kLargeObjectBytes;
    return is_small ? std::optional(form(Action::allocate)) : std::nullopt;
  }
  if (role == Role::field || role == Role::raw_field) return field_form(node, role);
  if (role == Role::array && op.parameters().back().kind != Kind::void_) {
    const Scalar item = std::get<ArrayDescr>(*node.descrs).scalar;
    return has_result ? load(Action::load_item, item) : store(Action::store_item, item);
  }
  if (role == Role::interior) {
    const Scalar field = std::get<InteriorDescr>(*node.descrs).scalar;
    return has_result ? load(Action::load_interior, field) : store(Action::store_interior, field);
  }
  if (node.op == Op::getarrayitem_raw_i || node.op == Op::setarrayitem_raw_i) {
    const Scalar item = std::get<ArrayDescr>(*node.descrs).scalar;
    if (kind_of(item) == Kind::int_)
      return has_result ? load(Action::load_raw_item, item) : store(Action::store_raw_item, item);
  }
  if (node.op == Op::new_array || node.op == Op::new_array_clear) {
    if (std::get<ArrayDescr>(*node.descrs).type->item_size <= kLargestSize)
      return form(Action::allocate_array);
  }
  return node.op == Op::arraylen_gc ? std::optional(form(Action::load_length)) : std::nullopt;
}

// A table may have a few gaps for each case.
bool is_dense(const SwitchTable& cases) {
  if (cases.empty()) return false;
  const Word span = to_word(cases.rbegin()->first) - to_word(cases.begin()->first);
  return span < std::min<Word>(kLargestSize, (cases.size() + 32) * 8);
}

}  // namespace

std::span<Input> form_inputs(Node& node) {
  const std::span<Input> inputs(node.inputs.data(), node.inputs.size());
  switch (node.callee) {
    case Callee::other: return inputs;
    case Callee::jitcode: return {};
    case Callee::computed: return inputs.first(1);
    default: return inputs.subspan(1);
  }
}

std::optional<Form> base_form(const Node& node) {
  const OpInfo& op = info(node.op);
  if (std::ranges::count(node.inputs, Input::Form::unknown, &Input::form) > 0) return std::nullopt;
  if (op.calls) return call_form(node.callee);
  if (node.descrs != nullptr) return access_form(node);
  if (node.is_copy()) return form(Op::int_copy);
  // A void return hands back its constant, which is 0, to a slot that nobody reads.
  if (op.returns)
    return node.inputs.empty() ? form(Action::leave).with_constant(0) : form(Action::leave);
  switch (node.op) {
    case Op::switch_:
      return is_dense(node.cases) ? std::optional(form(Action::jump_by_table)) : std::nullopt;
    case Op::guard_class: return form(Action::load_vtable);
    case Op::newstr: return form(Action::allocate_array);
    case Op::strlen: return form(Action::load_string_length, Scalar::u8);
    case Op::unicodelen: return form(Action::load_string_length, Scalar::u32);
    case Op::strgetitem: return form(Action::load_character, Scalar::u8);
    case Op::unicodegetitem: return form(Action::load_character, Scalar::u32);
    case Op::strsetitem: return form(Action::store_character, Scalar::u8);
    case Op::unicodesetitem: return form(Action::store_character, Scalar::u32);
    default: return form(node.op);
  }
}

Handler handler_for(std::span<const Form> forms) {
  using Key = std::array<std::uint32_t, Sequence::kLongest>;
  constexpr auto kKeyOf = [](std::span<const Form> sequence) {
    Key key{};
    std::ranges::transform(sequence, key.begin(), &Form::key);
    return key;
  };
  static const auto handlers = [&] {
    absl::flat_hash_map<Key, Handler> by_key(single_forms().size() + fused_pairs().size() +
                                             fused_idioms().size());
    for (const std::span<const CompiledSequence> table :
         {single_forms(), fused_pairs(), fused_idioms()}) {
      for (const auto& [sequence, handler] : table)
        by_key.emplace(kKeyOf({sequence.forms.data(), sequence.size}), handler);
    }
    return by_key;
  }();
  const auto found = handlers.find(kKeyOf(forms));
  return found == handlers.end() ? nullptr : found->second;
}

}  // namespace jitcode::threaded
