// An object keeps its type, so one check of it holds until the variable changes.
#include <algorithm>

#include <jitcode/interp/lowering/dataflow.hpp>
#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {
namespace {

bool includes(TypeRange wide, TypeRange narrow) {
  return wide.contains(narrow.first) && narrow.count <= wide.count;
}

struct Knowledge {
  static constexpr std::size_t kMostVariables = 32;

  boost::container::small_vector<std::pair<Variable, TypeRange>, 8> types;

  // A struct that no collection has seen, so that a store into it needs no barrier.
  Variable newest = kNone;
  Word zero_words = 0;  // a bit for each of its first words that is still zero

  [[nodiscard]] std::optional<TypeRange> of(Variable variable) const {
    const auto found = std::ranges::find(types, variable, &std::pair<Variable, TypeRange>::first);
    return found == types.end() ? std::nullopt : std::optional(found->second);
  }

  void forget(Variable variable) {
    const auto found = std::ranges::find(types, variable, &std::pair<Variable, TypeRange>::first);
    if (found != types.end()) types.erase(found);
  }

  void narrow(const Input& object, TypeRange range) {
    if (!object.is_variable() || range.count == 0) return;
    if (const std::optional<TypeRange> old = of(object.variable()); old && includes(range, *old))
      return;
    forget(object.variable());
    if (types.size() == kMostVariables) types.erase(types.begin());
    types.emplace_back(object.variable(), range);
  }
};

Word word_bit(const ObjectAccess& field) {
  const std::uint32_t word = field.offset / sizeof(Word);
  return word < 64 ? Word{1} << word : 0;
}

class TypeFlow {
 public:
  using State = Knowledge;

  explicit TypeFlow(const Lowerer& lowerer)
      : program_(&lowerer.program), effects_(&lowerer.effects) {}

  static bool meet(State& state, const State& other) {
    State both;
    bool has_changed = false;
    for (const auto& [variable, range] : state.types) {
      const std::optional<TypeRange> theirs = other.of(variable);
      const bool stays = theirs && includes(range, *theirs);
      if (stays || (theirs && includes(*theirs, range)))
        both.types.emplace_back(variable, stays ? range : *theirs);
      has_changed = has_changed || !stays;
    }
    if (state.newest == other.newest) {
      both.newest = state.newest;
      both.zero_words = state.zero_words & other.zero_words;
    }
    has_changed = has_changed || both.newest != state.newest || both.zero_words != state.zero_words;
    state = std::move(both);
    return has_changed;
  }

  const Node& improve(const Node& node, const State& known) {
    const std::optional<TypeRange> type = node.inputs.empty() || node.has_unknown_input()
                                              ? std::nullopt
                                              : type_of(node.inputs[0], known);
    if (!type) return node;
    node_ = node;
    if (const std::optional<ObjectAccess> access = effects_->access_of(node)) {
      if (includes(access->types, *type)) improve_access(*access, *type, known);
    } else if (node.op == Op::assert_not_none) {
      node_ = {};
    } else if (node.op == Op::goto_if_not_ptr_nonzero || node.op == Op::goto_if_not_ptr_iszero) {
      node_ = node.decided(node.op == Op::goto_if_not_ptr_nonzero);
    } else if (const Type* const bound = tested_class(*program_, node)) {
      node_.is_type_known = includes(program_->types[kObjectType].family, *type);
      if (includes(bound->family, *type)) node_ = node.decided(true);
    }
    return node_;
  }

  void follow(const Node& node, Edge edge, State& known) const {
    const std::optional<ObjectAccess> access = effects_->access_of(node);
    if (access && !access->is_open) known.narrow(node.inputs[0], access->types);
    if (access && access->writes)
      known.zero_words &= node.is_just_allocated ? ~word_bit(*access) : 0;
    if (!effects_->is_contained(node)) known.newest = kNone;
    if (const Type* const bound = tested_class(*program_, node);
        bound != nullptr && effects_->are_all_types_declared()) {
      const bool holds = (edge == Edge::jump) == node.is_negated;
      known.narrow(node.inputs[0], (holds ? *bound : program_->types[kObjectType]).family);
    }
    if (edge != Edge::next || result_kind(node) != Kind::ref) return;

    const std::optional<TypeRange> type = type_of_result(node, known);
    known.forget(node.result);
    if (type) known.narrow(Input::of_variable(Kind::ref, node.result), *type);
    if (node.result == known.newest) known.newest = kNone;
    if (makes_struct(node)) {
      known.newest = node.result;
      known.zero_words = ~Word{0};
    }
  }

 private:
  [[nodiscard]] std::optional<TypeRange> type_of(const Input& input, const State& known) const {
    if (input.kind != Kind::ref) return std::nullopt;
    if (input.is_variable()) return known.of(input.variable());
    const Ref object = from_word<Ref>(input.bits);
    return input.is_constant() && object.is_object() ? exactly(program_->types[object.type()])
                                                     : std::nullopt;
  }

  static std::optional<TypeRange> exactly(const Type& type) {
    return type.may_be_retyped ? std::nullopt : std::optional(TypeRange{type.id(), 1});
  }

  [[nodiscard]] std::optional<TypeRange> type_of_result(const Node& node,
                                                        const State& known) const {
    if (makes_struct(node)) return exactly(*std::get<SizeDescr>(*node.descrs).type);
    if (node.op == Op::new_array) return exactly(*std::get<ArrayDescr>(*node.descrs).type);
    if (node.op == Op::newstr) return TypeRange{kStringType, 1};
    return node.is_copy() ? type_of(node.inputs[0], known) : std::nullopt;
  }

  void improve_access(const ObjectAccess& access, TypeRange type, const State& known) {
    node_.is_type_known = true;
    if (access.part == ObjectAccess::Part::vtable && type.count == 1)
      node_ = node_.as_copy(Input::of_int(program_->types[type.first].vtable), node_.result);
    if (!access.writes || access.is_open || !node_.inputs[0].is(known.newest)) return;
    node_.is_just_allocated = true;
    const Input& value = node_.inputs.back();
    if (value.is_constant() && value.bits == 0 && (known.zero_words & word_bit(access)) != 0)
      node_ = {};
  }

  const Program* program_;
  const Effects* effects_;
  Node node_;
};

}  // namespace

void drop_implied_checks(Lowerer& lowerer, Routine& routine) {
  improve_nodes(routine, TypeFlow(lowerer));
}

}  // namespace jitcode::passes
