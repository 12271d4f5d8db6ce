#include <jitcode/interp/threaded/choose_forms.hpp>

#include <algorithm>
#include <limits>

#include <jitcode/interp/lowering/dataflow.hpp>

namespace jitcode::threaded {
namespace {

using enum Action;

constexpr Word kLargestSize = std::numeric_limits<Slot>::max();
constexpr Form kSlow;

// A descr whose scalar does not suit the op fits no object, so any form will do for it.
Form load(Action action, const Node& node, Scalar scalar) {
  const Kind kind = result_kind(node);
  return form(action, kind == Kind::int_ && scalar < Scalar::i64 ? scalar : widest_scalar(kind));
}

Form store(Action action, const Node& node, Scalar scalar) {
  const Kind kind = node.inputs.back().kind;
  return form(action, kind == Kind::int_ && scalar < Scalar::i64
                          ? *int_scalar(size_of(scalar), false)
                          : widest_scalar(kind));
}

Form access_form(const Node& node, const ObjectAccess& access) {
  using Part = ObjectAccess::Part;
  const auto either = [&](Action to_load, Action to_store) {
    return access.writes ? store(to_store, node, access.scalar)
                         : load(to_load, node, access.scalar);
  };
  if (access.offset > kLargestSize || (access.types.count == 0 && access.part != Part::vtable))
    return kSlow;
  switch (access.part) {
    case Part::field: return either(load_field, store_field);
    case Part::item: return either(load_item, store_item);
    case Part::interior: return either(load_interior, store_interior);
    case Part::character: return either(load_character, store_character);
    case Part::length: return form(load_length);
    case Part::string_length: return form(load_string_length, access.scalar);
    case Part::vtable: return form(load_vtable);
    case Part::class_slot: return load(load_class_slot, node, access.scalar);
  }
  return kSlow;
}

Form raw_form(const Node& node) {
  const Kind result = result_kind(node);
  if (const auto* const field = std::get_if<FieldDescr>(node.descrs)) {
    const bool reads_number = result == Kind::int_ || result == Kind::float_;
    return field->is_slot && reads_number && field->offset <= kLargestSize
               ? load(load_vtable_slot, node, field->scalar)
               : kSlow;
  }
  const Scalar item = std::get<ArrayDescr>(*node.descrs).scalar;
  if (kind_of(item) != Kind::int_) return kSlow;
  if (node.op == Op::getarrayitem_raw_i) return load(load_raw_item, node, item);
  return node.op == Op::setarrayitem_raw_i ? store(store_raw_item, node, item) : kSlow;
}

Form call_form(const Node& call) {
  const bool is_by_constant = !call.inputs.empty() && call.inputs.back().is_constant() &&
                              from_word<Int>(call.inputs.back().bits) > 1;
  switch (call.meaning) {
    case Meaning::known_call: return form(call_known);
    case Meaning::computed_call: return form(call_computed);
    case Meaning::floored_div: return form(is_by_constant ? div_by_constant : floor_div);
    case Meaning::floored_mod: return form(is_by_constant ? mod_by_constant : floor_mod);
    case Meaning::unsigned_div: return form(is_by_constant ? uint_div_by_constant : uint_div);
    case Meaning::unsigned_mod: return form(is_by_constant ? uint_mod_by_constant : uint_mod);
    case Meaning::square_root: return form(take_root);
    case Meaning::string_equality: return form(equal_strings);
    default: return kSlow;
  }
}

// A table may have a few gaps for each case.
bool is_dense(const SwitchTable& cases) {
  if (cases.empty()) return false;
  const Word span = to_word(cases.rbegin()->first) - to_word(cases.begin()->first);
  return span < std::min<Word>(kLargestSize, (cases.size() + 32) * 8);
}

// With its inputs left open.
Form base_form(const Lowerer& lowerer, const Node& node) {
  const OpInfo& op = info(node.op);
  const auto provided = [](bool condition, Action action) {
    return condition ? form(action) : kSlow;
  };
  if (node.has_unknown_input()) return kSlow;
  if (op.calls) return call_form(node);
  if (is_pure(node) || op.returns) return form(node.op);
  if (const std::optional<ObjectAccess> access = lowerer.effects.access_of(node))
    return access_form(node, *access);
  if (op.has(Role::raw_field) || op.has(Role::raw_array)) return raw_form(node);
  switch (node.op) {
    case Op::new_:
    case Op::new_with_vtable:
      return provided(std::get<SizeDescr>(*node.descrs).type->size < Heap::kLargeObjectBytes / 2,
                      allocate);
    case Op::new_array:
    case Op::new_array_clear:
      return provided(std::get<ArrayDescr>(*node.descrs).type->item_size <= kLargestSize,
                      allocate_array);
    case Op::newstr: return form(allocate_array);
    case Op::check_neg_index: return form(wrap_index);
    case Op::check_resizable_neg_index: {
      const auto& length = std::get<FieldDescr>(*node.descrs);
      return provided(length.scalar == Scalar::i64 && length.offset <= kLargestSize, wrap_index);
    }
    case Op::strhash: return form(load_hash, Scalar::u8);
    case Op::unicodehash: return form(load_hash, Scalar::u32);
    case Op::switch_: return provided(is_dense(node.cases), jump_by_table);
    case Op::last_exception: return form(load_vtable);
    default: return provided(tested_class(lowerer.program, node) != nullptr, test_class);
  }
}

// Follows what the accumulators hold.
struct AccumulatorFlow {
  struct State {
    Accumulated variables = {{kNone, kNone, kNone}};
  };

  static bool meet(State& state, const State& other) {
    bool has_changed = false;
    for (const Kind kind : kValueKinds) {
      Variable& variable = state.variables[kind];
      if (variable != other.variables[kind]) has_changed |= std::exchange(variable, kNone) != kNone;
    }
    return has_changed;
  }

  static const Node& improve(const Node& node, const State& /*state*/) { return node; }

  static void follow(const Node& node, Edge edge, State& state) {
    if (edge == Edge::handler || node.pushes_frame()) state = {};
    if (edge == Edge::next && node.result != kNone)
      state.variables[result_kind(node)] = node.result;
  }
};

void use_accumulators(const Routine& routine, Choices& choices) {
  const ControlFlow flow(routine);
  AccumulatorFlow analysis;
  auto states = solve(routine, flow, analysis);
  for (const Node& node : routine.nodes) {
    const std::uint32_t index = routine.index_of(node);
    auto& state = states[flow.block_of[index]];
    if (!state) continue;
    choices.accumulated[index] = state->variables;
    Form& form = choices.pieces[index].form;
    for (std::size_t position = 0; position < form.input_count; ++position) {
      const Input& input = operands_of(node)[position];
      if (input.is(state->variables[input.kind])) form.shortcuts |= in_accumulator(position);
    }
    AccumulatorFlow::follow(node, Edge::next, *state);
  }
}

// Returns the form that takes what is left of the node's constants.
Form spill_constants(Form chosen, Node& node, absl::FunctionRef<Variable(std::size_t)> spill) {
  const std::span<const Input> operands = operands_of(node);
  chosen.input_count = static_cast<std::uint8_t>(operands.size());
  chosen.is_negated = node.is_negated;
  for (std::uint8_t position = chosen.input_count; position-- > 0;) {
    if (!operands[position].is_constant()) continue;
    Form with_constant = chosen;
    with_constant.constant_at = position;
    if (chosen.constant_at == Form::kNoConstant && has_handler(with_constant)) {
      chosen = with_constant;
    } else {
      const auto at = static_cast<std::size_t>(&operands[position] - node.inputs.data());
      node.inputs[at] = Input::of_variable(node.inputs[at].kind, spill(at));
    }
  }
  if (node.is_type_known) chosen.shortcuts |= kTypeKnown;
  // A constant is never young.
  const bool stores_ref = chosen.scalar == Scalar::ref && node.result == kNone;
  if (stores_ref && (node.is_just_allocated || node.inputs.back().is_constant()))
    chosen.shortcuts |= kNoBarrier;
  return chosen;
}

}  // namespace

Choices choose_forms(const Lowerer& lowerer, Routine& routine) {
  Choices choices;
  std::array<PerKind<Variable>, 3> scratch{};
  routine.rewrite([&](Node& node, std::vector<Node>& out) {
    const auto spill = [&](std::size_t at) {
      const Input& constant = node.inputs[at];
      Variable& variable = scratch.at(at)[constant.kind];
      if (variable == 0) variable = routine.add_variable({constant.kind});
      out.push_back(node.as_copy(constant, variable));
      choices.pieces.push_back({form(out.back().op, "c")});
      return variable;
    };
    Form chosen = base_form(lowerer, node);
    if (chosen != kSlow) chosen = spill_constants(chosen, node, spill);
    // A backward branch is usually taken.
    const bool leaves = !node.falls_through() || node.target <= routine.index_of(node);
    choices.pieces.push_back({chosen, leaves || node.pushes_frame() || !node.cases.empty()});
    out.push_back(std::move(node));
  });
  choices.accumulated.resize(routine.size(), AccumulatorFlow::State().variables);
  if (lowerer.optimizations.has(Optimization::accumulators)) use_accumulators(routine, choices);
  return choices;
}

}  // namespace jitcode::threaded
