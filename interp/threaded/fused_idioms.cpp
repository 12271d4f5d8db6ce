// Longer sequences that the codewriter emits for one construct of RPython.
#include <jitcode/interp/threaded/frequent_forms.hpp>

namespace jitcode::threaded {
namespace {

using namespace frequent;

constexpr Sequences kSequences = [] {
  const Forms increment = {form(Op::int_add).with_constant(1)};
  const Forms copy = {form(Op::int_copy)};
  const Forms vtable = {form(Action::load_vtable)};
  Sequences sequences;

  // The end of a `while` loop, and the start and end of a `for` over a range.
  sequences.add_all({kItemStores + kAdds, kAdds, kOrderings});
  sequences.add_all({copy, increment, kItemLoads + kItemStores});
  sequences.add_all({copy, increment, kItemStores, kOrderings});
  sequences.add_all({copy, increment, kItemLoads, kEqualities});

  // Calls, with a guard before them or not.
  const Forms argument = kCopies + increment + kFieldLoads;
  sequences.add_all({argument + kBranches, argument, kCalls});
  sequences.add_all({kFieldLoads, kBranches, kReturns});
  sequences.add_all({kAdds, kAdds, kReturns});

  // Making an instance.
  const Forms initializer =
      kFieldStores + Forms{form(Action::store_field, Scalar::ref).with_constant(1),
                           form(Action::store_field).with_constant(1)};
  sequences.add_all({kAllocations, initializer, initializer + kReturns});
  sequences.add_all({kAllocations, initializer, initializer, kReturns});

  // Method calls and isinstance.
  sequences.add_all({vtable, {form(Action::load_slot), form(Action::load_slot, Scalar::u8)}});
  sequences.add_all({vtable, {form(Action::load_slot, Scalar::u8)}, {form(Action::jump_by_table)}});
  sequences.add_all({vtable, {form(Action::load_slot)}, copy, {form(Action::call_computed)}});
  sequences.add_all({kCopies, {form(Action::call_computed)}});
  return sequences;
}();

constexpr auto kCompiled = compile_sequences<kSequences>();

}  // namespace

std::span<const CompiledSequence> fused_idioms() { return kCompiled; }

}  // namespace jitcode::threaded
