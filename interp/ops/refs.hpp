// Ops on refs that do not look inside an object.
#pragma once

#include <jitcode/runtime/checker.hpp>

namespace jitcode::ops {

inline bool ptr_eq(Checker& checker, Ref a, Ref b) {
  return checker.check_known(a) && checker.check_known(b) && a == b;
}

inline bool ptr_iszero(Checker& checker, Ref a) {
  return !a.is_object() && checker.check_known(a) && a.is_null();
}

inline bool ptr_ne(Checker& checker, Ref a, Ref b) { return !ptr_eq(checker, a, b); }
inline bool ptr_nonzero(Checker& checker, Ref a) { return !ptr_iszero(checker, a); }

inline constexpr auto& instance_ptr_eq = ptr_eq;
inline constexpr auto& instance_ptr_ne = ptr_ne;
inline constexpr auto& goto_if_not_ptr_eq = ptr_eq;
inline constexpr auto& goto_if_not_ptr_ne = ptr_ne;
inline constexpr auto& goto_if_not_ptr_iszero = ptr_iszero;
inline constexpr auto& goto_if_not_ptr_nonzero = ptr_nonzero;

inline void assert_not_none(Checker& checker, Ref a) {
  checker.check(ptr_nonzero(checker, a), Trap::null, "the object is NULL");
}

inline Ref cast_int_to_ptr(Checker& checker, Int a) {
  return checker.check((a & 1) == 1, Trap::type, "only an odd int can be a pointer")
             ? Ref::tagged(a)
             : Ref();
}

inline Int cast_ptr_to_int(Checker& checker, Ref a) {
  checker.check(checker.check_known(a) && a.is_tagged(), Trap::type,
                "only a tagged pointer can be an int");
  return a.is_tagged() ? a.tagged_value() : 0;
}

}  // namespace jitcode::ops
