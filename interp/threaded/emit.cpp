#include <jitcode/interp/threaded/emit.hpp>

#include <algorithm>
#include <bit>

#include <absl/numeric/int128.h>

namespace jitcode::threaded {
namespace {

struct FrameLayout {
  std::vector<Slot> slots;  // by variable
  Slot unread = 0;          // takes the result of a call that wants none
  Slot size = 0;
};

// Only the variables that are still in use get a slot, which keeps deep recursion small.
FrameLayout lay_out_frame(const Routine& routine) {
  std::vector<bool> is_used(routine.variables.size());
  for (const Node& node : routine.nodes) {
    if (node.result != kNone) is_used[node.result] = true;
    if (node.handler != kNone) is_used[routine.raised] = true;
  }
  FrameLayout layout = {.slots = std::vector<Slot>(routine.variables.size())};
  auto next = static_cast<Slot>(routine.parameters.total());
  for (Variable variable = 0; variable < routine.variables.size(); ++variable) {
    const Routine::VariableInfo& about = routine.variables[variable];
    if (about.parameter != kNone) {
      layout.slots[variable] = static_cast<Slot>(about.parameter);
    } else if (about.outgoing == kNone && is_used[variable]) {
      layout.slots[variable] = next++;
    }
  }
  // The header of the frame that has just been left is free.
  layout.unread = next;
  layout.size = static_cast<Slot>(next + kHeaderSlots);
  for (Variable variable = 0; variable < routine.variables.size(); ++variable) {
    const std::uint32_t outgoing = routine.variables[variable].outgoing;
    if (outgoing != kNone) layout.slots[variable] = static_cast<Slot>(layout.size + outgoing);
  }
  return layout;
}

void make_sites(const Effects& effects, Routine& routine, const Choices& choices, Code& code) {
  const FrameLayout layout = lay_out_frame(routine);
  const auto slot_of = [&](Variable variable) {
    return variable == kNone ? layout.unread : layout.slots[variable];
  };
  code.frame_size = layout.size;
  code.raised = slot_of(routine.raised);
  const FlowGraph graph = routine.flow_graph();
  const Liveness liveness(graph);
  code.sites.reserve(routine.size());
  for (std::uint32_t index = 0; index < routine.size(); ++index) {
    Site& site = code.sites.emplace_back(Site{std::move(routine.nodes[index]), &code});
    code.steps[index] = {.result = slot_of(site.node.result), .site = &site};
    site.node.rename_variables(slot_of);
    for (const Kind kind : kValueKinds)
      site.accumulated[kind] = slot_of(choices.accumulated[index][kind]);
    if (effects.is_contained(site.node)) continue;  // then no collection can follow it
    for (const Variable variable : liveness.live_across(graph, index)) {
      if (routine.variables[variable].kind == Kind::ref) site.roots.push_back(slot_of(variable));
    }
  }
}

void encode_layout(TypeRange types, std::size_t size, Step& step) {
  step.detail = to_word(types);
  step.inputs[2] = static_cast<Slot>(size);
}

void encode_access(const ObjectAccess& access, Step& step) {
  step.detail = to_word(access.types);
  if (!access.has_index()) step.inputs[2] = static_cast<Slot>(access.offset);
  if (access.part == ObjectAccess::Part::interior)
    step.constant = to_word(Stride{access.item_size, access.offset});
}

void encode_descr(const Descr& descr, Step& step) {
  if (const auto* const field = std::get_if<FieldDescr>(&descr)) {
    encode_layout(field->owners, field->offset, step);
  } else if (const auto* const size = std::get_if<SizeDescr>(&descr)) {
    encode_layout(size->type->family, size->type->bytes_for(0), step);
  } else {
    encode_layout(std::get<ArrayDescr>(descr).arrays, kArrayItemsOffset - sizeof(Int), step);
  }
}

void encode_new_array(const Type& type, Step& step) {
  encode_layout(type.family, type.size, step);
  step.inputs[1] = static_cast<Slot>(type.item_size);
}

// Granlund and Montgomery's multiplier, for dividends of 63 bits.
void encode_reciprocal(Step& step) {
  const auto bits = static_cast<int>(std::bit_width(step.constant - 1));
  const absl::uint128 power = absl::uint128(1) << (63 + bits);
  step.detail = absl::Uint128Low64((power + step.constant - 1) / step.constant);
  step.inputs[2] = static_cast<Slot>(bits - 1);
}

void encode_jump_table(Site& site, Step& step) {
  const SwitchTable& cases = site.node.cases;
  step.constant = to_word(cases.begin()->first);
  site.jump_table.assign(to_word(cases.rbegin()->first) - step.constant + 1, &step + 1);
  for (const auto& [key, target] : cases)
    site.jump_table[to_word(key) - step.constant] = &site.code->steps[target];
  step.detail = to_word(site.jump_table.data());
  step.inputs[2] = static_cast<Slot>(site.jump_table.size());
}

void encode_call(const Site& site, const Step& unlinked, Step& step) {
  step.detail = to_word(&unlinked);
  step.constant = call_shape(site.node.arguments(), info(site.node.op).result);
  step.inputs[1] = static_cast<Slot>(site.code->depth_of(site.node));
  step.inputs[2] = site.code->frame_size;
}

void encode(const Lowerer& lowerer, Action action, Site& site, const Step& unlinked, Step& step) {
  const Node& node = site.node;
  std::size_t position = 0;
  for (const Input& input : operands_of(node)) {
    if (input.is_constant()) step.constant = input.bits;
    step.inputs.at(position++) = input.is_variable() ? static_cast<Slot>(input.bits) : 0;
  }
  if (node.target != kNone) step.detail = to_word(&site.code->steps[node.target]);
  if (const std::optional<ObjectAccess> access = lowerer.effects.access_of(node))
    return encode_access(*access, step);
  using enum Action;
  switch (action) {
    case div_by_constant:
    case mod_by_constant:
    case uint_div_by_constant:
    case uint_mod_by_constant: return encode_reciprocal(step);
    case call_known:
    case call_computed: return encode_call(site, unlinked, step);
    case jump_by_table: return encode_jump_table(site, step);
    case allocate:
    case wrap_index:
    case load_vtable_slot: return encode_descr(*node.descrs, step);
    case allocate_array:
      return encode_new_array(node.op == Op::newstr ? lowerer.program.types[kStringType]
                                                    : *std::get<ArrayDescr>(*node.descrs).type,
                              step);
    case test_class: step.constant = to_word(tested_class(lowerer.program, node)->family); return;
    default: return;
  }
}

}  // namespace

std::vector<Fusion> choose_handlers(const Lowerer& lowerer, const Choices& choices) {
  const bool may_fuse = lowerer.optimizations.has(Optimization::superinstructions);
  return fuse(choices.pieces, may_fuse ? Sequence::kLongest : 1);
}

std::unique_ptr<Code> emit(const Lowerer& lowerer, Routine routine, const Choices& choices,
                           const Step& unlinked) {
  auto code = std::make_unique<Code>();
  code->steps.resize(routine.size());
  code->inlined_calls = std::move(routine.inlined_calls);
  make_sites(lowerer.effects, routine, choices, *code);
  const std::vector<Fusion> fusions = choose_handlers(lowerer, choices);
  for (std::size_t index = 0; index < fusions.size(); ++index) {
    code->steps[index].handler = fusions[index].handler;
    if (const Action action = choices.pieces[index].form.action; action != Action::slow)
      encode(lowerer, action, code->sites[index], unlinked, code->steps[index]);
  }
  return code;
}

}  // namespace jitcode::threaded
