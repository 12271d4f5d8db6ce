// Ops on structs. A virtualizable is never virtual here, so its fields are plain fields.
#pragma once

#include <jitcode/runtime/access.hpp>

namespace jitcode::ops {

inline Ref new_(Cpu& cpu, const SizeDescr& descr) { return cpu.allocate(*descr.type); }
inline constexpr auto& new_with_vtable = new_;

template <class T>
T getfield(Cpu& cpu, Ref object, const FieldDescr& descr) {
  return field(cpu, object, descr, Access::read).get<T>();
}

template <class T>
void setfield(Cpu& cpu, Ref object, T value, const FieldDescr& descr) {
  field(cpu, object, descr, Access::write).set(cpu, value);
}

// Only the JIT ever fills a `mutate_` field, so a declared type may leave it out.
inline void jit_force_quasi_immutable(Cpu& cpu, Ref object, const FieldDescr& mutate) {
  if (mutate.declared_owner != nullptr && mutate.owners.count == 0 &&
      object.is_in(mutate.declared_owner->family))
    return;
  field(cpu, object, mutate, Access::read).set(cpu, Ref());
}

inline constexpr auto& getfield_gc_i = getfield<Int>;
inline constexpr auto& getfield_gc_r = getfield<Ref>;
inline constexpr auto& getfield_gc_f = getfield<Float>;
inline constexpr auto& getfield_gc_i_pure = getfield<Int>;
inline constexpr auto& getfield_gc_r_pure = getfield<Ref>;
inline constexpr auto& getfield_gc_f_pure = getfield<Float>;
inline constexpr auto& getfield_gc_i_greenfield = getfield<Int>;
inline constexpr auto& getfield_gc_r_greenfield = getfield<Ref>;
inline constexpr auto& getfield_gc_f_greenfield = getfield<Float>;
inline constexpr auto& getfield_vable_i = getfield<Int>;
inline constexpr auto& getfield_vable_r = getfield<Ref>;
inline constexpr auto& getfield_vable_f = getfield<Float>;
inline constexpr auto& setfield_gc_i = setfield<Int>;
inline constexpr auto& setfield_gc_r = setfield<Ref>;
inline constexpr auto& setfield_gc_f = setfield<Float>;
inline constexpr auto& setfield_vable_i = setfield<Int>;
inline constexpr auto& setfield_vable_r = setfield<Ref>;
inline constexpr auto& setfield_vable_f = setfield<Float>;

}  // namespace jitcode::ops
