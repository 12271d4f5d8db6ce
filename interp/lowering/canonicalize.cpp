#include <algorithm>
#include <limits>

#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode {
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
});

// The same test, given a second operand of 0.
constexpr auto kComparesWithZero = std::to_array<Respelling>({
    {Op::goto_if_not, Op::goto_if_not_int_ne},
    {Op::goto_if_not_int_is_true, Op::goto_if_not_int_ne},
    {Op::goto_if_not_int_is_zero, Op::goto_if_not_int_eq},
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

// RPython's library is full of `if jit.isconstant(x)`, which is never true here.
void answer_jit_question(Node& node) {
  const bool is_question = node.op == Op::int_isconstant || node.op == Op::ref_isconstant ||
                           node.op == Op::float_isconstant || node.op == Op::ref_isvirtual;
  if (is_question && node.inputs[0].form != Input::Form::unknown)
    node = make_copy(Input::of_int(0), node.result, node.position);
}

// `previous` is the only way to `node`.
void fold_branch(const Node& previous, Node& node) {
  if (node.op == Op::goto_if_not && previous.op == Op::int_copy &&
      node.inputs[0].is(previous.result) && previous.inputs[0].is_constant() &&
      previous.inputs[0].bits == 0) {
    node.op = Op::goto_;
    node.inputs.clear();
  }
}

}  // namespace

void canonicalize(const Program& /*program*/, Routine& routine) {
  Variable array = kNone;
  const std::vector<bool> is_target = routine.find_targets();
  std::size_t index = 0;
  routine.rewrite([&](Node& node, std::vector<Node>& out) {
    if (!is_target[index++] && !out.empty()) fold_branch(out.back(), node);
    answer_jit_question(node);
    respell(node, kSynonyms);
    if (respell(node, kComparesWithZero)) node.inputs.push_back(Input::of_int(0));
    order_operands(node);
    // An op reports an unknown operand before any other fault, so it has to stay in one piece.
    const bool is_known = std::ranges::count(node.inputs, Input::Form::unknown, &Input::form) == 0;
    if (is_known && respell(node, kThroughAField)) {
      if (array == kNone) array = routine.add_variable({Kind::ref});
      out.push_back({.op = Op::getfield_gc_r,
                     .position = node.position,
                     .inputs = {node.inputs[0]},
                     .descrs = node.descrs++,
                     .result = array});
      node.inputs[0] = Input::of_variable(Kind::ref, array);
    }
    out.push_back(std::move(node));
  });
}

}  // namespace jitcode
