#include <jitcode/tools/scaffold/terms.hpp>

#include <jitcode/interp/semantics.hpp>

namespace jitcode::scaffold {
namespace {

template <Op kOp>
Word evaluate_as(const Word* operands) {
  if constexpr (is_arithmetic(kOp)) {
    Checker checker;
    const Flow flow = apply<kFunctionOf<kOp>, false>(checker, operands);
    return info(kOp).has(Role::label) ? to_word(flow.to == Flow::To::next) : flow.value;
  } else {
    return 0;
  }
}

}  // namespace

Word evaluate(Op arithmetic, const std::array<Word, 3>& operands) {
  switch (arithmetic) {
#define JITCODE_OP_GROUP(title)
#define JITCODE_OP(number, name, ...) \
  case Op::name: return evaluate_as<Op::name>(operands.data());
#include <jitcode/ir/ops.def>
  }
  return 0;
}

}  // namespace jitcode::scaffold
