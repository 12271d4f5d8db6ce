// Jumps, returns, exceptions and calls. A call's lists are in the Cpu by the time it gets here.
#pragma once

#include <string>

#include <jitcode/runtime/access.hpp>
#include <jitcode/runtime/calls.hpp>

namespace jitcode::ops {

inline bool goto_() { return false; }

inline Flow switch_(Int key, const SwitchTable& cases) {
  const auto found = cases.find(key);
  return found == cases.end() ? Flow{} : Flow{Flow::To::offset, found->second};
}

inline Flow int_return(Int a) { return {Flow::To::caller, to_word(a)}; }
inline Flow ref_return(Ref a) { return {Flow::To::caller, to_word(a)}; }
inline Flow float_return(Float a) { return {Flow::To::caller, to_word(a)}; }
inline Flow void_return() { return {Flow::To::caller}; }

inline void unreachable(Cpu& cpu) { cpu.stop(Trap::unreachable, "this should be unreachable"); }

inline void debug_fatalerror(Cpu& cpu, Ref message) {
  const std::span<std::uint8_t> text =
      message.is_unknown() ? std::span<std::uint8_t>() : characters<std::uint8_t>(cpu, message);
  cpu.stop(Trap::fatal, "fatal RPython error: " + std::string(text.begin(), text.end()));
}

inline Flow raise(Cpu& cpu, Ref instance) {
  class_of(cpu, instance);
  return {Flow::To::handler, to_word(instance)};
}

inline Ref last_exc_value(Checker& checker, Ref caught) {
  checker.check(!caught.is_null(), Trap::exception, "no exception has been caught in this frame");
  return caught;
}

inline Flow reraise(Cpu& cpu, Ref caught) { return raise(cpu, last_exc_value(cpu, caught)); }

inline Int guard_class(Cpu& cpu, Ref instance) {
  const Type* const type = class_of(cpu, instance);
  return type == nullptr ? 0 : type->vtable;
}

inline Int last_exception(Cpu& cpu, Ref caught) {
  return guard_class(cpu, last_exc_value(cpu, caught));
}

inline bool goto_if_exception_mismatch(Cpu& cpu, Ref caught, Int vtable) {
  const Type* const type = class_of(cpu, last_exc_value(cpu, caught));
  return type != nullptr && is_subclass(cpu, *type, vtable);
}

template <Kind kResult>
Flow residual_call(Cpu& cpu, Int function) {
  return call_function(cpu, function, kResult);
}

template <Kind kResult>
Flow inline_call(Cpu& cpu, const JitCodeDescr& callee) {
  return call_function(cpu, callee.function, kResult);
}

template <Kind kResult>
Flow recursive_call(Cpu& cpu, Int jitdriver) {
  return call_function(cpu, portal_of(cpu, jitdriver), kResult);
}

inline Flow conditional_call(Cpu& cpu, Int condition, Int function) {
  return condition == 0 ? Flow{} : call_function(cpu, function, Kind::void_);
}

inline Flow conditional_call_value_ir_i(Cpu& cpu, Int value, Int function) {
  return value != 0 ? Flow{Flow::To::next, to_word(value)}
                    : call_function(cpu, function, Kind::int_);
}

inline Flow conditional_call_value_ir_r(Cpu& cpu, Ref value, Int function) {
  cpu.check_known(value);
  return !value.is_null() ? Flow{Flow::To::next, to_word(value)}
                          : call_function(cpu, function, Kind::ref);
}

inline constexpr auto& inline_call_r_i = inline_call<Kind::int_>;
inline constexpr auto& inline_call_r_r = inline_call<Kind::ref>;
inline constexpr auto& inline_call_r_v = inline_call<Kind::void_>;
inline constexpr auto& inline_call_ir_i = inline_call<Kind::int_>;
inline constexpr auto& inline_call_ir_r = inline_call<Kind::ref>;
inline constexpr auto& inline_call_ir_v = inline_call<Kind::void_>;
inline constexpr auto& inline_call_irf_i = inline_call<Kind::int_>;
inline constexpr auto& inline_call_irf_r = inline_call<Kind::ref>;
inline constexpr auto& inline_call_irf_f = inline_call<Kind::float_>;
inline constexpr auto& inline_call_irf_v = inline_call<Kind::void_>;
inline constexpr auto& residual_call_r_i = residual_call<Kind::int_>;
inline constexpr auto& residual_call_r_r = residual_call<Kind::ref>;
inline constexpr auto& residual_call_r_v = residual_call<Kind::void_>;
inline constexpr auto& residual_call_ir_i = residual_call<Kind::int_>;
inline constexpr auto& residual_call_ir_r = residual_call<Kind::ref>;
inline constexpr auto& residual_call_ir_v = residual_call<Kind::void_>;
inline constexpr auto& residual_call_irf_i = residual_call<Kind::int_>;
inline constexpr auto& residual_call_irf_r = residual_call<Kind::ref>;
inline constexpr auto& residual_call_irf_f = residual_call<Kind::float_>;
inline constexpr auto& residual_call_irf_v = residual_call<Kind::void_>;
inline constexpr auto& recursive_call_i = recursive_call<Kind::int_>;
inline constexpr auto& recursive_call_r = recursive_call<Kind::ref>;
inline constexpr auto& recursive_call_f = recursive_call<Kind::float_>;
inline constexpr auto& recursive_call_v = recursive_call<Kind::void_>;
inline constexpr auto& conditional_call_i_v = conditional_call;
inline constexpr auto& conditional_call_r_v = conditional_call;
inline constexpr auto& conditional_call_ir_v = conditional_call;
inline constexpr auto& conditional_call_irf_v = conditional_call;

}  // namespace jitcode::ops
