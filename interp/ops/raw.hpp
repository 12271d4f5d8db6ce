// Ops on raw memory, vtables among it.
#pragma once

#include <jitcode/runtime/raw_access.hpp>

namespace jitcode::ops {

template <class T>
T getfield_raw(Cpu& cpu, Int address, const FieldDescr& descr) {
  return raw_field(cpu, address, descr, Access::read).get<T>();
}

template <class T>
void setfield_raw(Cpu& cpu, Int address, T value, const FieldDescr& descr) {
  raw_field(cpu, address, descr, Access::write).set(cpu, value);
}

template <class T>
T getarrayitem_raw(Cpu& cpu, Int address, Int index, const ArrayDescr& descr) {
  return raw_item(cpu, address, index, descr, Access::read).get<T>();
}

template <class T>
void setarrayitem_raw(Cpu& cpu, Int address, Int index, T value, const ArrayDescr& descr) {
  raw_item(cpu, address, index, descr, Access::write).set(cpu, value);
}

template <class T>
T raw_load(Cpu& cpu, Int address, Int offset, const ArrayDescr& descr) {
  return raw_item_at(cpu, address, offset, descr, Access::read).get<T>();
}

template <class T>
void raw_store(Cpu& cpu, Int address, Int offset, T value, const ArrayDescr& descr) {
  raw_item_at(cpu, address, offset, descr, Access::write).set(cpu, value);
}

inline constexpr auto& getfield_raw_r = raw_ref;
inline constexpr auto& getfield_raw_r_pure = raw_ref;
inline constexpr auto& getfield_raw_i = getfield_raw<Int>;
inline constexpr auto& getfield_raw_f = getfield_raw<Float>;
inline constexpr auto& getfield_raw_i_pure = getfield_raw<Int>;
inline constexpr auto& getfield_raw_f_pure = getfield_raw<Float>;
inline constexpr auto& setfield_raw_i = setfield_raw<Int>;
inline constexpr auto& setfield_raw_f = setfield_raw<Float>;
inline constexpr auto& getarrayitem_raw_i = getarrayitem_raw<Int>;
inline constexpr auto& getarrayitem_raw_f = getarrayitem_raw<Float>;
inline constexpr auto& getarrayitem_raw_i_pure = getarrayitem_raw<Int>;
inline constexpr auto& getarrayitem_raw_f_pure = getarrayitem_raw<Float>;
inline constexpr auto& setarrayitem_raw_i = setarrayitem_raw<Int>;
inline constexpr auto& setarrayitem_raw_f = setarrayitem_raw<Float>;
inline constexpr auto& raw_load_i = raw_load<Int>;
inline constexpr auto& raw_load_f = raw_load<Float>;
inline constexpr auto& raw_store_i = raw_store<Int>;
inline constexpr auto& raw_store_f = raw_store<Float>;

}  // namespace jitcode::ops
