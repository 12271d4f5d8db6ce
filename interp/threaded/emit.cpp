#include <jitcode/interp/threaded/emit.hpp>

#include <algorithm>

#include <jitcode/interp/threaded/form.hpp>

namespace jitcode::threaded {
namespace {

using FormChoice = std::optional<Form>;

bool has_handler(const Form& form) { return handler_for({&form, 1}) != nullptr; }

// A form takes at most one constant; copies bring the others through slots.
std::vector<FormChoice> choose_forms(Routine& routine) {
  std::vector<FormChoice> forms;
  std::array<PerKind<Variable>, 3> scratch{};
  routine.rewrite([&](Node& node, std::vector<Node>& out) {
    FormChoice chosen = base_form(node);
    if (chosen && !has_handler(*chosen)) chosen.reset();
    const std::span<Input> inputs = chosen ? form_inputs(node) : std::span<Input>();
    for (auto position = static_cast<std::uint8_t>(inputs.size()); chosen && position-- > 0;) {
      Input& input = inputs[position];
      if (!input.is_constant()) continue;
      if (chosen->constant_at == Form::kNoConstant &&
          has_handler(chosen->with_constant(position))) {
        chosen = chosen->with_constant(position);
        continue;
      }
      Variable& variable = scratch.at(position)[input.kind];
      if (variable == 0) variable = routine.add_variable({input.kind});
      out.push_back(make_copy(input, variable, node.position));
      forms.emplace_back(form(Op::int_copy).with_constant(0));
      input = Input::of_variable(input.kind, variable);
    }
    out.push_back(std::move(node));
    forms.push_back(chosen);
  });
  return forms;
}

struct FrameLayout {
  std::vector<Slot> slots;  // by variable
  Slot unread = 0;          // takes the result of a void call
  Slot size = 0;
};

// Only the variables that are still in use get a slot, which keeps deep recursion small.
FrameLayout lay_out_frame(const Routine& routine) {
  std::vector<bool> is_used(routine.variables.size());
  for (const Node& node : routine.nodes) {
    if (node.result != kNone) is_used[node.result] = true;
    if (node.handler != kNone) is_used[routine.exception] = true;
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

// A collection can follow any op that allocates, and an undeclared field may take a cell.
bool may_collect(const Node& node) {
  const OpInfo& op = info(node.op);
  return op.calls || op.result == Kind::ref || op.has(Role::field);
}

std::vector<Site> make_sites(Routine& routine, const FrameLayout& layout, const Step* first_step) {
  const FlowGraph graph = routine.flow_graph();
  const Liveness liveness(graph);
  std::vector<Site> sites;
  sites.reserve(routine.nodes.size());
  for (std::uint32_t index = 0; index < routine.nodes.size(); ++index) {
    Site& site = sites.emplace_back(Site{std::move(routine.nodes[index]), first_step, layout.size,
                                         layout.slots[routine.exception]});
    Node& node = site.node;
    for (Input& input : node.inputs) {
      if (input.is_variable()) input.bits = layout.slots[input.variable()];
    }
    node.result = node.result == kNone ? layout.unread : layout.slots[node.result];
    if (!may_collect(node)) continue;
    for (const Variable variable : liveness.live_across(graph, index)) {
      if (routine.variables[variable].kind == Kind::ref)
        site.roots.push_back(layout.slots[variable]);
    }
  }
  return sites;
}

void encode_descr(const Descr& descr, Step& step) {
  if (const auto* const field = std::get_if<FieldDescr>(&descr)) {
    step.detail = to_word(field->owners);
    step.inputs[2] = static_cast<Slot>(field->offset);
  } else if (const auto* const interior = std::get_if<InteriorDescr>(&descr)) {
    step.detail = to_word(interior->owners);
    step.constant = to_word(Stride{interior->item_size, interior->offset});
  } else if (const auto* const array = std::get_if<ArrayDescr>(&descr)) {
    step.detail = to_word(array->arrays);
  } else if (const auto* const size = std::get_if<SizeDescr>(&descr)) {
    step.detail = to_word(size->type->family);
    step.inputs[2] = static_cast<Slot>(size->type->bytes_for(0));
  }
}

void encode_new_array(const Node& node, Step& step) {
  const Type* const type =
      node.op == Op::newstr ? nullptr : std::get<ArrayDescr>(*node.descrs).type;
  step.detail = to_word(type != nullptr ? type->family : TypeRange{kStringType, 1});
  step.inputs[1] = static_cast<Slot>(type != nullptr ? type->item_size : 1);
  step.inputs[2] = static_cast<Slot>(type != nullptr ? type->size : kStringItemsOffset);
}

void encode_jump_table(Site& site, Step& step) {
  const SwitchTable& cases = site.node.cases;
  step.constant = to_word(cases.begin()->first);
  site.jump_table.assign(to_word(cases.rbegin()->first) - step.constant + 1, &step + 1);
  for (const auto& [key, target] : cases)
    site.jump_table[to_word(key) - step.constant] = site.first_step + target;
  step.detail = to_word(site.jump_table.data());
  step.inputs[2] = static_cast<Slot>(site.jump_table.size());
}

void encode(const Form& form, Site& site, Step& step, const Step& unlinked) {
  Node& node = site.node;
  std::size_t position = 0;
  for (const Input& input : form_inputs(node)) {
    if (input.is_constant()) step.constant = input.bits;
    step.inputs.at(position++) = input.is_variable() ? static_cast<Slot>(input.bits) : 0;
  }
  if (node.target != kNone) step.detail = to_word(site.first_step + node.target);
  if (form.action == Action::jump_by_table) encode_jump_table(site, step);
  if (node.pushes_frame()) {
    step.detail = to_word(&unlinked);
    step.constant = call_shape(node.arguments(), info(node.op).result);
    step.inputs[2] = site.frame_size;
  } else if (form.action == Action::allocate_array) {
    encode_new_array(node, step);
  } else if (node.descrs != nullptr) {
    encode_descr(*node.descrs, step);
  }
}

// Gives each step the handler that leaves the fewest dispatches before control goes elsewhere.
void fuse(const std::vector<FormChoice>& forms, Code& code) {
  std::vector<std::uint32_t> dispatches(forms.size() + 1);
  for (std::size_t start = forms.size(); start-- > 0;) {
    code.steps[start].handler = run_slowly;
    code.fused[start] = 1;
    dispatches[start] = forms[start] ? kNone : dispatches[start + 1] + 1;
    std::array<Form, Sequence::kLongest> sequence;
    bool has_left = false;
    for (std::size_t size = 1; size <= sequence.size() && start + size <= forms.size() && !has_left;
         ++size) {
      const std::size_t last = start + size - 1;
      const FormChoice& choice = forms[last];
      if (!choice) break;
      sequence.at(size - 1) = *choice;
      // A backward branch is usually taken.
      const Node& node = code.sites[last].node;
      has_left = node.pushes_frame() || !info(node.op).falls_through || node.target <= last;
      const Handler handler = handler_for({sequence.data(), size});
      const std::uint32_t count = 1 + (has_left ? 0 : dispatches[last + 1]);
      if (handler == nullptr || count > dispatches[start]) continue;
      dispatches[start] = count;
      code.steps[start].handler = handler;
      code.fused[start] = static_cast<std::uint8_t>(size);
    }
  }
}

}  // namespace

Code emit(Routine routine, const Step& unlinked) {
  const std::vector<FormChoice> forms = choose_forms(routine);
  Code code = {.steps = std::vector<Step>(forms.size()),
               .fused = std::vector<std::uint8_t>(forms.size())};
  code.sites = make_sites(routine, lay_out_frame(routine), code.steps.data());
  for (std::size_t index = 0; index < forms.size(); ++index) {
    Step& step = code.steps[index];
    step.site = &code.sites[index];
    step.result = static_cast<Slot>(step.site->node.result);
    if (const FormChoice& form = forms[index]) encode(*form, code.sites[index], step, unlinked);
  }
  fuse(forms, code);
  return code;
}

}  // namespace jitcode::threaded
