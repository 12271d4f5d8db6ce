#include <algorithm>
#include <bit>
#include <limits>

#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {
namespace {

struct Respelling {
  Op from;
  Op to;
};

constexpr auto kSynonyms = std::to_array<Respelling>({
    {Op::int_same_as, Op::int_copy},
    {Op::int_push, Op::int_copy},
    {Op::int_pop, Op::int_copy},
    {Op::ref_push, Op::ref_copy},
    {Op::ref_pop, Op::ref_copy},
    {Op::virtual_ref, Op::ref_copy},
    {Op::float_push, Op::float_copy},
    {Op::float_pop, Op::float_copy},
    {Op::instance_ptr_eq, Op::ptr_eq},
    {Op::instance_ptr_ne, Op::ptr_ne},
    {Op::new_with_vtable, Op::new_},
    {Op::new_array_clear, Op::new_array},
    {Op::newlist_clear, Op::newlist},
});

// The same test, given a second operand of 0.
constexpr auto kComparesWithZero = std::to_array<Respelling>({
    {Op::goto_if_not, Op::goto_if_not_int_ne},
    {Op::goto_if_not_int_is_true, Op::goto_if_not_int_ne},
    {Op::goto_if_not_int_is_zero, Op::goto_if_not_int_eq},
    {Op::int_is_true, Op::int_ne},
    {Op::int_is_zero, Op::int_eq},
});

// The same result with the operands swapped. Float arithmetic is not here, since its order decides
// which NaN comes out.
constexpr auto kMirrors = std::to_array<Respelling>({
    {Op::int_add, Op::int_add},
    {Op::int_mul, Op::int_mul},
    {Op::int_and, Op::int_and},
    {Op::int_or, Op::int_or},
    {Op::int_xor, Op::int_xor},
    {Op::int_eq, Op::int_eq},
    {Op::int_ne, Op::int_ne},
    {Op::goto_if_not_int_eq, Op::goto_if_not_int_eq},
    {Op::goto_if_not_int_ne, Op::goto_if_not_int_ne},
    {Op::goto_if_not_int_lt, Op::goto_if_not_int_gt},
    {Op::goto_if_not_int_gt, Op::goto_if_not_int_lt},
    {Op::goto_if_not_int_le, Op::goto_if_not_int_ge},
    {Op::goto_if_not_int_ge, Op::goto_if_not_int_le},
});

// The same op on the array in a field.
constexpr auto kThroughAField = std::to_array<Respelling>({
    {Op::getlistitem_gc_i, Op::getarrayitem_gc_i},
    {Op::getlistitem_gc_r, Op::getarrayitem_gc_r},
    {Op::getlistitem_gc_f, Op::getarrayitem_gc_f},
    {Op::setlistitem_gc_i, Op::setarrayitem_gc_i},
    {Op::setlistitem_gc_r, Op::setarrayitem_gc_r},
    {Op::setlistitem_gc_f, Op::setarrayitem_gc_f},
    {Op::getarrayitem_vable_i, Op::getarrayitem_gc_i},
    {Op::getarrayitem_vable_r, Op::getarrayitem_gc_r},
    {Op::getarrayitem_vable_f, Op::getarrayitem_gc_f},
    {Op::setarrayitem_vable_i, Op::setarrayitem_gc_i},
    {Op::setarrayitem_vable_r, Op::setarrayitem_gc_r},
    {Op::setarrayitem_vable_f, Op::setarrayitem_gc_f},
    {Op::arraylen_vable, Op::arraylen_gc},
});

// The same call, when the condition before its function holds.
constexpr auto kUnconditional = std::to_array<Respelling>({
    {Op::conditional_call_ir_v, Op::residual_call_ir_v},
    {Op::conditional_call_r_v, Op::residual_call_r_v},
    {Op::conditional_call_irf_v, Op::residual_call_irf_v},
});

bool respell(Node& node, std::span<const Respelling> table) {
  const auto found = std::ranges::find(table, node.op, &Respelling::from);
  if (found != table.end()) node.op = found->to;
  return found != table.end();
}

void mirror(Node& node) {
  if (respell(node, kMirrors)) std::swap(node.inputs[0], node.inputs[1]);
}

// Leaves constants on the right, and of the four orderings only `<` and `>=`.
void order_operands(Node& node) {
  if (node.inputs.size() != 2) return;
  Input& right = node.inputs[1];
  if (node.inputs[0].is_constant() && right.is_variable()) mirror(node);
  if (node.op == Op::int_sub && right.is_constant()) {
    node.op = Op::int_add;
    right.bits = 0 - right.bits;
  }
  if (node.op != Op::goto_if_not_int_le && node.op != Op::goto_if_not_int_gt) return;
  if (right.is_variable()) {
    mirror(node);
  } else if (right.is_constant() && from_word<Int>(right.bits) < std::numeric_limits<Int>::max()) {
    node.op = node.op == Op::goto_if_not_int_le ? Op::goto_if_not_int_lt : Op::goto_if_not_int_ge;
    ++right.bits;
  }
}

// Rounding down makes `// 8` a shift and `% 8` a mask, for negative ints too.
void reduce_division(Node& call) {
  if (call.meaning != Meaning::floored_div && call.meaning != Meaning::floored_mod) return;
  const Input divisor = call.inputs[2];
  if (!divisor.is_constant() || from_word<Int>(divisor.bits) <= 0 ||
      !std::has_single_bit(divisor.bits))
    return;
  const bool divides = call.meaning == Meaning::floored_div;
  const Int operand = divides ? std::countr_zero(divisor.bits) : from_word<Int>(divisor.bits - 1);
  Node reduced = call.as(divides ? Op::int_rshift : Op::int_and);
  reduced.inputs = {call.inputs[1], Input::of_int(operand)};
  reduced.result = call.result;
  call = std::move(reduced);
}

bool is_identity(const Node& node) {
  switch (node.op) {
    case Op::int_add:
    case Op::int_or:
    case Op::int_xor:
    case Op::int_lshift:
    case Op::int_rshift:
    case Op::uint_rshift: return node.inputs[1] == Input::of_int(0);
    case Op::int_mul: return node.inputs[1] == Input::of_int(1);
    case Op::int_and: return node.inputs[1] == Input::of_int(-1);
    default: return false;
  }
}

// RPython's library is full of `if jit.isconstant(x)`, which is never true here.
void answer_jit_question(Node& node) {
  if (node.op == Op::int_isconstant || node.op == Op::ref_isconstant ||
      node.op == Op::float_isconstant || node.op == Op::ref_isvirtual)
    node = node.as_copy(Input::of_int(0), node.result);
}

// Appends the simpler ops that make up one op.
class Parts {
 public:
  Parts(Variable scratch, std::vector<Node>& out, const Node& whole)
      : scratch_(scratch), out_(&out), whole_(&whole) {}

  void add(Op op, std::initializer_list<Input> inputs, std::size_t descr) {
    Node& part = out_->emplace_back(whole_->as(op));
    part.inputs = inputs;
    part.descrs = whole_->descrs + descr;
  }

  Input add_for_ref(Op op, std::initializer_list<Input> inputs, std::size_t descr) {
    add(op, inputs, descr);
    out_->back().result = scratch_++;
    return Input::of_variable(Kind::ref, out_->back().result);
  }

 private:
  Variable scratch_;
  std::vector<Node>* out_;
  const Node* whole_;
};

// Leaves in `node` its last part. `scratch` is the first of two ref variables.
void take_apart(const Routine& routine, Variable scratch, Node& node, std::vector<Node>& out) {
  Parts parts(scratch, out, node);
  if (respell(node, kThroughAField)) {
    node.inputs[0] = parts.add_for_ref(Op::getfield_gc_r, {node.inputs[0]}, 0);
    ++node.descrs;
  } else if (node.op == Op::newlist || node.op == Op::newlist_hint) {
    const Input list = parts.add_for_ref(Op::new_, {}, 0);
    const Input items = parts.add_for_ref(Op::new_array, {node.inputs[0]}, 3);
    parts.add(Op::setfield_gc_r, {list, items}, 2);
    if (node.op == Op::newlist) parts.add(Op::setfield_gc_i, {list, node.inputs[0]}, 1);
    node = node.as_copy(list, node.result);
  } else if (respell(node, kUnconditional)) {
    Node& skip = out.emplace_back(node.as(Op::goto_if_not_int_ne));
    skip.inputs = {node.inputs[0], Input::of_int(0)};
    skip.target = routine.index_of(node) + 1;
    node.inputs.erase(node.inputs.begin());
  }
}

}  // namespace

void simplify(Node& node) {
  if (node.has_unknown_input()) return;
  order_operands(node);
  reduce_division(node);
  if (is_identity(node)) node = node.as_copy(node.inputs[0], node.result);
}

void canonicalize(Lowerer& /*lowerer*/, Routine& routine) {
  const Variable scratch = routine.add_variable({Kind::ref});
  routine.add_variable({Kind::ref});
  routine.rewrite([&](Node& node, std::vector<Node>& out) {
    // An op reports an unknown operand before any other fault, so it has to stay as it is.
    if (!node.has_unknown_input()) {
      answer_jit_question(node);
      respell(node, kSynonyms);
      if (respell(node, kComparesWithZero)) node.inputs.push_back(Input::of_int(0));
      take_apart(routine, scratch, node, out);
      simplify(node);
    }
    out.push_back(std::move(node));
  });
}

}  // namespace jitcode::passes
