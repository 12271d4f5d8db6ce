// Ops on arrays, and on the lists and virtualizables that hold one in a field.
#pragma once

#include <jitcode/interp/ops/integers.hpp>
#include <jitcode/interp/ops/structs.hpp>

namespace jitcode::ops {

inline Ref new_array(Cpu& cpu, Int count, const ArrayDescr& descr) {
  return cpu.allocate(*descr.type, count);
}

inline Int arraylen_gc(Cpu& cpu, Ref array, const ArrayDescr& descr) {
  return length(cpu, array, descr);
}

inline Int check_neg_index(Cpu& cpu, Ref array, Int index, const ArrayDescr& descr) {
  return index < 0 ? index + length(cpu, array, descr) : index;
}

template <class T>
T getarrayitem(Cpu& cpu, Ref array, Int index, const ArrayDescr& descr) {
  return item(cpu, array, index, descr).get<T>();
}

template <class T>
void setarrayitem(Cpu& cpu, Ref array, Int index, T value, const ArrayDescr& descr) {
  item(cpu, array, index, descr).set(cpu, value);
}

template <class T>
T getinteriorfield(Cpu& cpu, Ref array, Int index, const InteriorDescr& descr) {
  return interior_field(cpu, array, index, descr).get<T>();
}

template <class T>
void setinteriorfield(Cpu& cpu, Ref array, Int index, T value, const InteriorDescr& descr) {
  interior_field(cpu, array, index, descr).set(cpu, value);
}

// A negative size means a signed int.
template <class T>
Place indexed(Cpu& cpu, Ref object, Int index, Int scale, Int base, Int size) {
  const std::optional<Int> scaled = int_mul_jump_if_ovf(index, scale);
  const Int offset = scaled ? int_add_jump_if_ovf(*scaled, base).value_or(kLeastInt) : kLeastInt;
  const std::optional<Scalar> scalar = int_scalar(size < 0 ? int_neg(size) : size, size < 0);
  return bytes_within(cpu, object, offset,
                      std::same_as<T, Int> || scalar == Scalar::i64 ? scalar : std::nullopt);
}

template <class T>
T gc_load_indexed(Cpu& cpu, Ref object, Int index, Int scale, Int base, Int size) {
  return indexed<T>(cpu, object, index, scale, base, size).template get<T>();
}

template <class T>
void gc_store_indexed(Cpu& cpu, Ref object, Int index, T value, Int scale, Int base, Int size,
                      const ArrayDescr& /*of_value*/) {
  indexed<T>(cpu, object, index, scale, base, size).set(cpu, value);
}

inline Ref newlist_hint(Cpu& cpu, Int room, const SizeDescr& size, const FieldDescr& /*length*/,
                        const FieldDescr& items, const ArrayDescr& array) {
  const Ref list = new_(cpu, size);
  setfield(cpu, list, new_array(cpu, room, array), items);
  return list;
}

inline Ref newlist(Cpu& cpu, Int count, const SizeDescr& size, const FieldDescr& length,
                   const FieldDescr& items, const ArrayDescr& array) {
  const Ref list = newlist_hint(cpu, count, size, length, items, array);
  setfield(cpu, list, count, length);
  return list;
}

inline Int check_resizable_neg_index(Cpu& cpu, Ref list, Int index, const FieldDescr& length) {
  return index < 0 ? int_add(index, getfield<Int>(cpu, list, length)) : index;
}

template <class T>
T getlistitem(Cpu& cpu, Ref list, Int index, const FieldDescr& items, const ArrayDescr& array) {
  return getarrayitem<T>(cpu, getfield<Ref>(cpu, list, items), index, array);
}

template <class T>
void setlistitem(Cpu& cpu, Ref list, Int index, T value, const FieldDescr& items,
                 const ArrayDescr& array) {
  setarrayitem(cpu, getfield<Ref>(cpu, list, items), index, value, array);
}

inline Int arraylen_vable(Cpu& cpu, Ref vable, const FieldDescr& items, const ArrayDescr& array) {
  return length(cpu, getfield<Ref>(cpu, vable, items), array);
}

inline constexpr auto& new_array_clear = new_array;
inline constexpr auto& newlist_clear = newlist;
inline constexpr auto& getarrayitem_gc_i = getarrayitem<Int>;
inline constexpr auto& getarrayitem_gc_r = getarrayitem<Ref>;
inline constexpr auto& getarrayitem_gc_f = getarrayitem<Float>;
inline constexpr auto& getarrayitem_gc_i_pure = getarrayitem<Int>;
inline constexpr auto& getarrayitem_gc_r_pure = getarrayitem<Ref>;
inline constexpr auto& getarrayitem_gc_f_pure = getarrayitem<Float>;
inline constexpr auto& setarrayitem_gc_i = setarrayitem<Int>;
inline constexpr auto& setarrayitem_gc_r = setarrayitem<Ref>;
inline constexpr auto& setarrayitem_gc_f = setarrayitem<Float>;
inline constexpr auto& getinteriorfield_gc_i = getinteriorfield<Int>;
inline constexpr auto& getinteriorfield_gc_r = getinteriorfield<Ref>;
inline constexpr auto& getinteriorfield_gc_f = getinteriorfield<Float>;
inline constexpr auto& setinteriorfield_gc_i = setinteriorfield<Int>;
inline constexpr auto& setinteriorfield_gc_r = setinteriorfield<Ref>;
inline constexpr auto& setinteriorfield_gc_f = setinteriorfield<Float>;
inline constexpr auto& gc_load_indexed_i = gc_load_indexed<Int>;
inline constexpr auto& gc_load_indexed_f = gc_load_indexed<Float>;
inline constexpr auto& gc_store_indexed_i = gc_store_indexed<Int>;
inline constexpr auto& gc_store_indexed_f = gc_store_indexed<Float>;
inline constexpr auto& getlistitem_gc_i = getlistitem<Int>;
inline constexpr auto& getlistitem_gc_r = getlistitem<Ref>;
inline constexpr auto& getlistitem_gc_f = getlistitem<Float>;
inline constexpr auto& setlistitem_gc_i = setlistitem<Int>;
inline constexpr auto& setlistitem_gc_r = setlistitem<Ref>;
inline constexpr auto& setlistitem_gc_f = setlistitem<Float>;
inline constexpr auto& getarrayitem_vable_i = getlistitem<Int>;
inline constexpr auto& getarrayitem_vable_r = getlistitem<Ref>;
inline constexpr auto& getarrayitem_vable_f = getlistitem<Float>;
inline constexpr auto& setarrayitem_vable_i = setlistitem<Int>;
inline constexpr auto& setarrayitem_vable_r = setlistitem<Ref>;
inline constexpr auto& setarrayitem_vable_f = setlistitem<Float>;

}  // namespace jitcode::ops
