// Any two frequent forms in a row take one dispatch.
#include <jitcode/interp/threaded/frequent_forms.hpp>

namespace jitcode::threaded {
namespace {

using namespace frequent;

constexpr Sequences kSequences = [] {
  const Forms anywhere = kCopies + kAdds + kOtherArithmetic + kBranches + kFieldLoads + kItemLoads +
                         kFieldStores + kItemStores + kAllocations +
                         Forms{form(Action::load_length)};
  Sequences sequences;
  sequences.add_all({anywhere, anywhere + kCalls + kReturns + kGotos});
  sequences.add_all({kFloatArithmetic, kFloatArithmetic + kFieldLoads + kFieldStores});
  sequences.add_all({kFieldLoads + kItemLoads + kFieldStores, kFloatArithmetic});
  return sequences;
}();

constexpr auto kCompiled = compile_sequences<kSequences>();

}  // namespace

std::span<const CompiledSequence> fused_pairs() { return kCompiled; }

}  // namespace jitcode::threaded
