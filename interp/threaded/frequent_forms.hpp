// The forms that superinstructions are made of, in the groups that play the same part.
#pragma once

#include <jitcode/interp/threaded/compile_sequences.hpp>

namespace jitcode::threaded::frequent {

constexpr Forms either_way(Form base, std::uint8_t constant_at) {
  return {base, base.with_constant(constant_at)};
}

inline constexpr Forms kCopies = either_way(form(Op::int_copy), 0);
inline constexpr Forms kAdds = either_way(form(Op::int_add), 1);
inline constexpr Forms kOtherArithmetic = {form(Op::int_sub), form(Op::int_mul).with_constant(1),
                                           form(Op::int_and).with_constant(1),
                                           form(Op::int_rshift).with_constant(1)};
inline constexpr Forms kFloatArithmetic = {form(Op::float_add), form(Op::float_sub),
                                           form(Op::float_mul)};

inline constexpr Forms kOrderings =
    either_way(form(Op::goto_if_not_int_lt), 1) + either_way(form(Op::goto_if_not_int_ge), 1);
inline constexpr Forms kEqualities = {form(Op::goto_if_not_int_eq).with_constant(1),
                                      form(Op::goto_if_not_int_ne).with_constant(1)};
inline constexpr Forms kNullTests = {form(Op::goto_if_not_ptr_iszero),
                                     form(Op::goto_if_not_ptr_nonzero)};
inline constexpr Forms kBranches = kOrderings + kEqualities + kNullTests;

inline constexpr Forms kFieldLoads = {form(Action::load_field)};
inline constexpr Forms kItemLoads = {form(Action::load_item), form(Action::load_item, Scalar::u8)};
inline constexpr Forms kFieldStores = {form(Action::store_field),
                                       form(Action::store_field, Scalar::ref)};
inline constexpr Forms kItemStores =
    either_way(form(Action::store_item), 2) + either_way(form(Action::store_item, Scalar::u8), 2);

inline constexpr Forms kAllocations = {form(Action::allocate)};
inline constexpr Forms kCalls = {form(Action::call)};
inline constexpr Forms kReturns = either_way(form(Action::leave), 0);
inline constexpr Forms kGotos = {form(Op::goto_)};

}  // namespace jitcode::threaded::frequent
