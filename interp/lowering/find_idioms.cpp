#include <jitcode/interp/lowering/passes.hpp>
#include <jitcode/runtime/natives/native.hpp>

namespace jitcode::passes {
namespace {

void find_native(const Program& program, Node& call) {
  constexpr auto kMeanings = std::to_array<std::pair<std::string_view, Meaning>>({
      {"OS_INT_PY_DIV", Meaning::floored_div},
      {"OS_INT_PY_MOD", Meaning::floored_mod},
      {"OS_INT_UDIV", Meaning::unsigned_div},
      {"OS_INT_UMOD", Meaning::unsigned_mod},
      {"OS_MATH_SQRT", Meaning::square_root},
      {"OS_STR_EQUAL", Meaning::string_equality},
      {"OS_STREQ_NONNULL", Meaning::string_equality},
  });
  const Function* const function = known_function(program, call);
  const Native* const native = function != nullptr ? function->native : nullptr;
  if (native == nullptr || function_operand(call.op) != 0 || native->arity != call.arguments() ||
      native->result.value_or(info(call.op).result) != info(call.op).result)
    return;
  call.meaning = Meaning::native_call;
  for (const auto& [oopspec, meaning] : kMeanings) {
    if (native_for_oopspec(oopspec)->run != native->run) continue;
    call.meaning = meaning;
    call.handler = kNone;
  }
  simplify(call);
}

// The guard stays, for its trap, until its check is found to be implied.
void find_class_slot(const Program& program, const Node& guard, Node& load) {
  if (guard.op != Op::guard_class || guard.has_unknown_input() || !load.reads(guard.result)) return;
  const OpInfo& op = info(load.op);
  if (!op.has(Role::raw_field) || (op.result != Kind::int_ && op.result != Kind::float_)) return;
  const auto& slot = std::get<FieldDescr>(*load.descrs);
  if (!slot.is_slot || slot.owners.count == 0) return;
  const Type& owner = program.types[slot.owners.first];
  if (owner.origin != Type::Origin::declared || owner.described_class == TypeId::none) return;
  load.meaning = Meaning::class_slot;
  load.inputs[0] = guard.inputs[0];
}

// `int_between $C.min, instance.typeptr.subclassrange_min, $C.max`, and a branch on that.
void find_isinstance(const Lowerer& lowerer, const Node& load, const Node& between, Node& branch) {
  if (load.meaning != Meaning::class_slot || between.op != Op::int_between ||
      branch.op != Op::goto_if_not_int_ne || !lowerer.effects.are_classes_numbered() ||
      std::get<FieldDescr>(*load.descrs).offset != 0)
    return;
  const Input& least = between.inputs[0];
  const Input& end = between.inputs[2];
  const TypeTable& types = lowerer.program.types;
  if (!between.inputs[1].is(load.result) || !least.is_constant() || !end.is_constant() ||
      !branch.inputs[0].is(between.result) || branch.inputs[1] != Input::of_int(0) ||
      least.bits >= static_cast<Word>(types.next_id()))
    return;
  const Type& bound = types[static_cast<TypeId>(least.bits)];
  if (bound.vtable == 0 || end.bits != least.bits + bound.family.count) return;
  branch.op = Op::goto_if_exception_mismatch;  // which is a test of any instance's class
  branch.inputs = {load.inputs[0], Input::of_int(bound.vtable)};
}

}  // namespace

void find_idioms(Lowerer& lowerer, Routine& routine) {
  const std::vector<bool> is_target = routine.find_targets();
  std::uint32_t in_a_row = 0;  // how many nodes have surely run just before this one
  for (Node& node : routine.nodes) {
    const std::uint32_t index = routine.index_of(node);
    in_a_row = is_target[index] || index == 0 ? 0 : in_a_row + 1;
    find_native(lowerer.program, node);
    if (in_a_row >= 1) find_class_slot(lowerer.program, routine.nodes[index - 1], node);
    if (in_a_row >= 2)
      find_isinstance(lowerer, routine.nodes[index - 2], routine.nodes[index - 1], node);
  }
}

}  // namespace jitcode::passes
