#include <jitcode/interp/lowering/effects.hpp>

#include <algorithm>

#include <jitcode/interp/semantics.hpp>

namespace jitcode {
namespace {

using Part = ObjectAccess::Part;

struct PureFunction {
  Flow (*run)(Checker& checker, const Word* operands) = nullptr;
  bool can_trap = false;
};

template <auto kFunction, bool kIsBranch = false>
constexpr PureFunction kPure = {[](Checker& checker, const Word* operands) {
                                  return apply<kFunction, kIsBranch>(checker, operands);
                                },
                                ShapeOf<kFunction>::kChecks};

template <Op kOp>
constexpr PureFunction pure_function() {
  if constexpr (only_computes<kOp>()) return kPure<kFunctionOf<kOp>, info(kOp).has(Role::label)>;
  return {};
}

constexpr auto kPureOps = []<std::size_t... kOps>(std::index_sequence<kOps...> /*ops*/) {
  return std::array{pure_function<static_cast<Op>(kOps)>()...};
}(std::make_index_sequence<kOpCount>());

const PureFunction& pure_function_of(const Node& node) {
  switch (node.meaning) {
    case Meaning::floored_div: return kPure<&floored_div>;
    case Meaning::floored_mod: return kPure<&floored_mod>;
    case Meaning::unsigned_div: return kPure<&unsigned_div>;
    case Meaning::unsigned_mod: return kPure<&unsigned_mod>;
    case Meaning::square_root: return kPure<&square_root>;
    default: return kPureOps[static_cast<std::size_t>(node.op)];
  }
}

bool is_last_input_within(const Node& node, Int least, Int most) {
  const Int value = from_word<Int>(node.inputs.back().bits);
  return node.inputs.back().is_constant() && value >= least && value <= most;
}

template <class Char>
ObjectAccess string_access(Part part, bool writes = false) {
  return {
      part, writes, false, sizeof(Char) == 1 ? Scalar::u8 : Scalar::u32, {kStringTypeOf<Char>, 1}};
}

}  // namespace

Effects::Effects(const Program& program) : program_(&program) {
  for (std::uint32_t id = 0; TypeId{id} < program.types.next_id(); ++id) {
    const Type& type = program.types[TypeId{id}];
    if (type.origin != Type::Origin::declared) are_all_types_declared_ = false;
    if (type.vtable == 0) continue;
    if (type.origin != Type::Origin::declared || load<Word>(vtable_bytes(program, type)) != id)
      are_classes_numbered_ = false;
  }
}

// The ops with one descr are told apart by their operands, which covers all their spellings.
std::optional<ObjectAccess> Effects::access_by_descr(const Node& node) const {
  const OpInfo& op = info(node.op);
  const Parameter descr = op.parameters().back();
  const bool writes = op.result == Kind::void_;
  if (node.inputs.size() + 1 != op.parameter_count) return std::nullopt;
  if (descr.role == Role::field && node.inputs.size() == (writes ? 2U : 1U)) {
    const auto& field = std::get<FieldDescr>(*node.descrs);
    return {
        {Part::field, writes, field.open_field != kNone, field.scalar, field.owners, field.offset}};
  }
  if (descr.role == Role::interior) {
    const auto& field = std::get<InteriorDescr>(*node.descrs);
    return {
        {Part::interior, writes, false, field.scalar, field.owners, field.offset, field.item_size}};
  }
  if (descr.role == Role::array && (descr.kind != Kind::void_ || node.op == Op::arraylen_gc)) {
    const auto& array = std::get<ArrayDescr>(*node.descrs);
    return {{node.op == Op::arraylen_gc ? Part::length : Part::item, writes,
             !are_all_types_declared_, array.scalar, array.arrays}};
  }
  if (node.meaning != Meaning::class_slot) return std::nullopt;
  const auto& slot = std::get<FieldDescr>(*node.descrs);
  const Type& owner = program_->types[program_->types[slot.owners.first].described_class];
  return {
      {Part::class_slot, false, !are_all_types_declared_, slot.scalar, owner.family, slot.offset}};
}

std::optional<ObjectAccess> Effects::access_of(const Node& node) const {
  if (node.inputs.empty() || node.inputs[0].kind != Kind::ref || node.has_unknown_input())
    return std::nullopt;
  if (node.descrs != nullptr) return access_by_descr(node);
  switch (node.op) {
    case Op::guard_class:
      return {{Part::vtable, false, !are_all_types_declared_, Scalar::i64,
               program_->types[kObjectType].family}};
    case Op::strlen: return string_access<std::uint8_t>(Part::string_length);
    case Op::unicodelen: return string_access<char32_t>(Part::string_length);
    case Op::strgetitem: return string_access<std::uint8_t>(Part::character);
    case Op::unicodegetitem: return string_access<char32_t>(Part::character);
    case Op::strsetitem: return string_access<std::uint8_t>(Part::character, true);
    case Op::unicodesetitem: return string_access<char32_t>(Part::character, true);
    default: return std::nullopt;
  }
}

bool Effects::is_contained(const Node& node) const {
  if (is_pure(node) || node.meaning == Meaning::string_equality) return true;
  if (const std::optional<ObjectAccess> access = access_of(node))
    return !access->writes || !access->is_open;
  constexpr std::array kOthers = {Node::kNothing,     Op::switch_,
                                  Op::last_exception, Op::goto_if_exception_mismatch,
                                  Op::strhash,        Op::check_neg_index};
  return info(node.op).returns || std::ranges::count(kOthers, node.op) > 0;
}

bool Effects::can_be_dropped(const Node& node) const {
  if (node.has_targets() || node.has_unknown_input()) return false;
  if (const std::optional<ObjectAccess> access = access_of(node))
    return node.is_type_known && !access->writes && !access->has_index();
  if (!is_pure(node)) return false;
  switch (node.meaning) {
    case Meaning::floored_div:
    case Meaning::floored_mod:
      return is_last_input_within(node, 1, std::numeric_limits<Int>::max());
    case Meaning::square_root: return true;
    default: break;
  }
  switch (node.op) {
    case Op::int_lshift:
    case Op::int_rshift:
    case Op::uint_rshift: return is_last_input_within(node, 0, 63);
    case Op::ptr_eq:
    case Op::ptr_ne:
    case Op::ptr_iszero:
    case Op::ptr_nonzero: return program_->unknowns.empty();
    default: return !pure_function_of(node).can_trap;
  }
}

const std::byte* vtable_bytes(const Program& program, const Type& type) {
  return program.raw_images[RawAddress(type.vtable).block() - RawMemory::kFirstImageBlock]
      .bytes.data();
}

std::span<const Input> operands_of(const Node& node) {
  const std::span<const Input> inputs(node.inputs.data(), node.inputs.size());
  switch (node.meaning) {
    case Meaning::plain:
    case Meaning::class_slot: return inputs;
    case Meaning::known_call: return {};
    case Meaning::computed_call: return inputs.first(1);
    default: return inputs.subspan(1);
  }
}

bool is_pure(const Node& node) { return pure_function_of(node).run != nullptr; }

std::optional<Flow> evaluate(const Node& node) {
  if (!is_pure(node) || !std::ranges::all_of(node.inputs, &Input::is_constant)) return std::nullopt;
  std::array<Word, 3> operands{};
  std::ranges::transform(operands_of(node), operands.begin(), &Input::bits);
  Checker checker;
  const Flow flow = pure_function_of(node).run(checker, operands.data());
  return checker.has_failed() ? std::nullopt : std::optional(flow);
}

const Type* tested_class(const Program& program, const Node& node) {
  if (node.op != Op::goto_if_exception_mismatch || node.has_unknown_input() ||
      !node.inputs[1].is_constant())
    return nullptr;
  const Type* const bound = program.class_at(from_word<Int>(node.inputs[1].bits));
  return bound != nullptr && bound->origin == Type::Origin::declared ? bound : nullptr;
}

const Function* known_function(const Program& program, const Node& call) {
  if (!info(call.op).calls || call.has_unknown_input()) return nullptr;
  const Function* function = nullptr;
  if (info(call.op).has(Role::jitcode)) {
    function = program.function_at(std::get<JitCodeDescr>(*call.descrs).function);
  } else if (function_operand(call.op) == 0 && call.inputs[0].is_constant()) {
    function = program.function_at(from_word<Int>(call.inputs[0].bits));
  }
  const bool is_settled =
      function != nullptr && function->stub == kNone && function->candidates.empty();
  return is_settled ? function : nullptr;
}

std::uint32_t known_callee(const Program& program, const Node& call) {
  const Function* const function = known_function(program, call);
  if (function == nullptr || function->jitcode == kNone || function->native != nullptr)
    return kNone;
  const Signature& signature = program.bytecode.jitcodes[function->jitcode].signature;
  return signature.fits(call.arguments(), info(call.op).result) ? function->jitcode : kNone;
}

}  // namespace jitcode
