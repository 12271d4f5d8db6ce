// Ops that pass a value on, or answer as an interpreter that is not tracing.
#pragma once

#include <jitcode/heap/object.hpp>

namespace jitcode::ops {

inline Int int_copy(Int a) { return a; }
inline Ref ref_copy(Ref a) { return a; }
inline Float float_copy(Float a) { return a; }

inline constexpr auto& int_same_as = int_copy;
inline constexpr auto& virtual_ref = ref_copy;
inline Ref str_guard_value(Ref string, Int /*compare*/) { return string; }

// The op table routes these through the frame's temporary.
inline constexpr auto& int_push = int_copy;
inline constexpr auto& int_pop = int_copy;
inline constexpr auto& ref_push = ref_copy;
inline constexpr auto& ref_pop = ref_copy;
inline constexpr auto& float_push = float_copy;
inline constexpr auto& float_pop = float_copy;

inline bool int_isconstant(Int /*a*/) { return false; }
inline bool ref_isconstant(Ref /*a*/) { return false; }
inline bool float_isconstant(Float /*a*/) { return false; }
inline bool ref_isvirtual(Ref /*a*/) { return false; }
inline Int current_trace_length() { return -1; }

}  // namespace jitcode::ops
