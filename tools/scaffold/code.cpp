#include <jitcode/tools/scaffold/code.hpp>

#include <algorithm>

#include <absl/strings/ascii.h>

#include <jitcode/ir/lltype.hpp>
#include <jitcode/tools/scaffold/terms.hpp>

namespace jitcode::scaffold {
namespace {

constexpr std::string_view kVtable = "_vtable";

std::optional<Op> formula_of(Op op) {
  constexpr std::string_view kBranch = "goto_if_not_";
  if (info(op).name.starts_with(kBranch)) op = *find_op(info(op).name.substr(kBranch.size()));
  switch (op) {
    case Op::goto_if_not:
    case Op::ptr_nonzero: return Op::int_is_true;
    case Op::ptr_iszero: return Op::int_is_zero;
    case Op::ptr_eq:
    case Op::instance_ptr_eq: return Op::int_eq;
    case Op::ptr_ne:
    case Op::instance_ptr_ne: return Op::int_ne;
    default: return is_arithmetic(op) ? std::optional(op) : std::nullopt;
  }
}

bool asks_the_jit(Op op) {
  return op == Op::int_isconstant || op == Op::ref_isconstant || op == Op::float_isconstant ||
         op == Op::ref_isvirtual;
}

std::uint32_t unknown_in(const Datum& datum) {
  if (datum.form == Datum::Form::unknown) return static_cast<std::uint32_t>(datum.bits);
  const Ref ref = from_word<Ref>(datum.bits);
  const bool is_unknown =
      datum.kind == Kind::ref && datum.form == Datum::Form::word && ref.is_unknown();
  return is_unknown ? ref.unknown_number() : kNone;
}

void mark_from(std::vector<bool>& marked, const std::vector<std::vector<StepId>>& edges) {
  std::vector<StepId> pending;
  for (StepId step = 0; step < marked.size(); ++step) {
    if (marked[step]) pending.push_back(step);
  }
  while (!pending.empty()) {
    const StepId step = pending.back();
    pending.pop_back();
    for (const StepId other : edges[step]) {
      if (!marked[other]) pending.push_back(other);
      marked[other] = true;
    }
  }
}

}  // namespace

std::string plain_name(std::string_view text) {
  std::string name(text.substr(text.rfind('.') + 1));
  std::erase_if(name, [](char character) { return !is_word_character(character); });
  const bool starts_well =
      !name.empty() && !absl::ascii_isdigit(static_cast<unsigned char>(name[0]));
  return starts_well ? name : "x" + name;
}

Code::Code(const Program& program, std::uint32_t entry) : program_(&program), entry_(entry) {
  for (const Jitcode& jitcode : program.bytecode.jitcodes) {
    listings_.push_back(decode(program.bytecode, jitcode));
    step_at_.emplace_back(jitcode.code.size() + 1, kNone);
  }
  for (std::uint32_t jitcode = 0; jitcode < listings_.size(); ++jitcode) {
    if (listings_[jitcode].origin != JitcodeHead::Origin::stub) add_steps(jitcode);
  }
  connect();

  constexpr std::string_view kStruct = "<* struct ";
  for (const Unknown& unknown : program.unknowns) {
    const std::string& text = program.bytecode.constants.text(unknown.constant);
    const bool is_struct = unknown.kind == Kind::ref && text.starts_with(kStruct);
    constant_owners_.push_back(
        is_struct ? add_owner(text.substr(kStruct.size(), text.size() - kStruct.size() - 1))
                  : kNone);
  }
}

void Code::add_steps(std::uint32_t jitcode) {
  const Listing& listing = listings_[jitcode];
  const std::vector<Instruction>& instructions = listing.instructions;
  std::vector<StepId> step_of;  // by instruction; a -live- has the step after it
  auto count = static_cast<StepId>(steps_.size());
  for (const Instruction& instruction : instructions) {
    step_of.push_back(count);
    if (instruction.op != Op::live) ++count;
  }
  step_of.push_back(count);
  std::ranges::replace(step_of, count, kNone);

  std::uint32_t constants = 0;
  std::uint32_t descrs = 0;
  for (std::uint32_t index = 0; index < instructions.size(); ++index) {
    const Instruction& instruction = instructions[index];
    if (instruction.op == Op::live) continue;
    step_at_[jitcode][instruction.offset] = step_of[index];
    Step& step = steps_.emplace_back(Step{.position = {jitcode, instruction.offset},
                                          .op = instruction.op,
                                          .instruction = &instruction,
                                          .formula = formula_of(instruction.op)});
    add_operands(step, constants, descrs);
    if (const std::optional<Register> written = instruction.written())
      step.result = listing.banks.position(*written);
    if (info(step.op).falls_through) step.next = step_of[index + 1];
    if (listing.handler_of(index) != kNone) step.handler = step_of[listing.handler_of(index)];
    for (const Operand& operand : instruction.operands) {
      if (operand.form == Operand::Form::label) step.label = step_of[listing.target_of(operand)];
      if (operand.form != Operand::Form::cases) continue;
      for (const Case& item : listing.switches[operand.index])
        step.cases.push_back({item.key, step_of[listing.labels[item.label].target]});
    }
  }
}

void Code::add_operands(Step& step, std::uint32_t& constants, std::uint32_t& descrs) {
  const Banks& banks = listings_[step.position.jitcode].banks;
  const LinkedJitcode& linked = program_->jitcodes[step.position.jitcode];
  if (const std::optional<Register> implicit = info(step.op).implicit_read)
    step.values.push_back({implicit->kind, banks.position(*implicit)});
  std::uint32_t number = 0;
  for_each_operand(*step.instruction, [&](const Operand& operand, Parameter parameter) {
    if (operand.form == Operand::Form::reg) {
      step.values.push_back({parameter.kind, banks.position(operand.reg())});
    } else if (operand.form == Operand::Form::constant) {
      step.values.push_back(
          {parameter.kind, kNone, constants, unknown_in(linked.constants[constants])});
      ++constants;
    } else if (operand.form == Operand::Form::descr) {
      Step::DescrUse use = {&linked.descrs[descrs++], number, operand.index};
      if (!info(step.op).is_hint) use.member = add_member(step, parameter, use);
      step.descrs.push_back(use);
    }
    ++number;
  });
  step.first_listed =
      static_cast<std::uint32_t>(step.values.size()) - arguments_of(*step.instruction).total();
}

// The types that every program has are none of ours.
OwnerId Code::add_owner(const std::string& name) {
  if (program_->type_names.contains(name)) return kNone;
  const auto [entry, is_new] = owner_ids_.emplace(name, owners_.size());
  if (is_new) owners_.push_back({name, name.find('.') != std::string::npos});
  return entry->second;
}

OwnerId Code::owner_of_descr(std::uint32_t pooled) const {
  const std::string& type = program_->bytecode.descrs[pooled].type;
  const auto owner = owner_ids_.find(parse_low_level_type(type).name);
  return type.empty() || owner == owner_ids_.end() ? kNone : owner->second;
}

MemberId Code::add_member(const Step& step, Parameter parameter, const Step::DescrUse& use) {
  const DescrText& text = program_->bytecode.descrs[use.pooled];
  if (parameter.role == Role::size && !text.type.empty()) {
    const OwnerId made = add_owner(parse_low_level_type(text.type).name);
    if (made != kNone) owners_[made].looks_like_class = step.op == Op::new_with_vtable;
  }
  if (parameter.role != Role::field && parameter.role != Role::raw_field) return kNone;
  const auto& field = std::get<FieldDescr>(*use.descr);
  if (field.declared_owner != nullptr && !field.is_slot) return kNone;

  std::string type = parse_low_level_type(text.type).name;
  if (field.is_slot) type.resize(type.size() - kVtable.size());
  const OwnerId owner = add_owner(type);
  const auto [entry, is_new] = member_ids_.emplace(
      std::tuple(owner, std::string(field.name), field.kind, field.is_slot), members_.size());
  if (!is_new) return entry->second;

  std::string_view name = field.name;
  const bool is_attribute = name.starts_with("inst_") || name.starts_with("cls_");
  if (is_attribute) name.remove_prefix(name.find('_') + 1);
  if (owner != kNone) {
    owners_[owner].looks_like_class |= is_attribute || field.is_slot;
    owners_[owner].is_raw |= parameter.role == Role::raw_field && !field.is_slot;
  }
  Member member = {owner, plain_name(name), field.kind, field.is_slot};
  member.function = plain_name(type) + "." + member.name;
  if (member.name == "min" || member.name == "max" ||
      std::ranges::count(program_->functions, member.function, &Function::name) > 0) {
    member.function += "_method";
  }
  members_.push_back(std::move(member));
  return entry->second;
}

// Whether it branches on what the op before it asked the JIT, which always says no.
bool Code::always_jumps(StepId branch) const {
  const Step& step = steps_[branch];
  if (step.op != Op::goto_if_not || branch == 0) return false;
  const Step& question = steps_[branch - 1];
  const Listing& listing = listings_[step.position.jitcode];
  return asks_the_jit(question.op) && question.result == step.values[0].position &&
         std::ranges::none_of(listing.labels, [&](const Label& label) {
           const std::uint32_t target = listing.offset_of(label.target);
           return question.position.offset < target && target <= step.position.offset;
         });
}

// Within its jitcode.
std::vector<StepId> Code::successors(StepId from) const {
  const Step& step = steps_[from];
  std::vector<StepId> targets = {always_jumps(from) ? kNone : step.next, step.label, step.handler};
  for (const Step::Case& item : step.cases) targets.push_back(item.target);
  std::erase(targets, kNone);
  return targets;
}

void Code::connect() {
  std::vector<StepId> starts(listings_.size(), kNone);
  std::vector<std::vector<StepId>> edges;
  for (StepId step = 0; step < steps_.size(); ++step) {
    StepId& start = starts[steps_[step].position.jitcode];
    start = std::min(start, step);
    edges.push_back(successors(step));
  }
  is_live_.resize(steps_.size());
  for (const StepId start : starts) {
    if (start != kNone) is_live_[start] = true;
  }
  mark_from(is_live_, edges);

  std::vector<std::vector<StepId>> returns_to(listings_.size());
  for (StepId step = 0; step < steps_.size(); ++step) {
    if (!info(steps_[step].op).has(Role::jitcode)) continue;
    const Function& callee = *program_->function_at(steps_[step].descr<JitCodeDescr>(0).function);
    if (callee.jitcode == kNone || callee.jitcode == entry_ || starts[callee.jitcode] == kNone)
      continue;
    edges[step].push_back(starts[callee.jitcode]);
    returns_to[callee.jitcode].push_back(steps_[step].next);
  }
  predecessors_.resize(steps_.size());
  for (StepId step = 0; step < steps_.size(); ++step) {
    const OpInfo& op = info(steps_[step].op);
    const bool leaves = op.returns || (op.can_raise && !op.calls);
    for (const StepId target : leaves ? returns_to[steps_[step].position.jitcode] : edges[step])
      predecessors_[target].push_back(step);
  }
}

void Code::mark_ancestors(std::vector<bool>& marked) const { mark_from(marked, predecessors_); }

}  // namespace jitcode::scaffold
