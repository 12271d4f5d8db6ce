#include <jitcode/interp/threaded/compile_sequences.hpp>
#include <jitcode/interp/threaded/handlers.hpp>

namespace jitcode::threaded {
namespace {

using enum Action;
using enum Op;
using enum Scalar;

// NOLINTNEXTLINE(*-c-arrays): too long to deduce an std::array
constexpr Sequence kAll[] = {
#include <jitcode/interp/threaded/superinstructions.def>
};

// They differ only in their forms, and all of them would keep a checker busy for minutes.
#if defined(__clang_analyzer__) || defined(JITCODE_FEW_SUPERINSTRUCTIONS)
constexpr std::size_t kStride = 16;
constexpr auto kSequences = [] {
  std::array<Sequence, std::size(kAll) / kStride> some;
  for (std::size_t row = 0; row < some.size(); ++row) some[row] = kAll[row * kStride];
  return some;
}();
#else
constexpr const auto& kSequences = kAll;
#endif

constexpr auto kHandlers = compile_sequences<kSequences>();

}  // namespace

HandlerTable trained_handlers() { return {kSequences, kHandlers}; }

}  // namespace jitcode::threaded
