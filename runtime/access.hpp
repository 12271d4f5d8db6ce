// Checked access to the fields and items of GC objects. What a descr fits at once is inline; all
// else, which is an undeclared layout or a fault, is in access.cpp.
#pragma once

#include <span>

#include <jitcode/runtime/cpu.hpp>

namespace jitcode {

// A field or item that passed its checks. After a fault there is none: it reads as zero.
class Place {
 public:
  Place() = default;
  Place(Ref object, std::size_t offset, Scalar scalar)
      : at_(object.at(offset)), object_(object), scalar_(scalar) {}
  Place(std::byte* raw, Scalar scalar) : at_(raw), scalar_(scalar) {}

  template <class T>
  [[nodiscard]] T get() const {
    return at_ == nullptr ? T{} : from_word<T>(load_scalar(scalar_, at_));
  }

  template <class T>
  void set(Cpu& cpu, T value) const {
    if (at_ == nullptr) return;
    if constexpr (std::same_as<T, Ref>) {
      cpu.heap.store_ref(object_, static_cast<std::size_t>(at_ - object_.at(0)), value);
    } else {
      store_scalar(scalar_, at_, to_word(value));
    }
  }

 private:
  std::byte* at_ = nullptr;
  Ref object_;
  Scalar scalar_ = Scalar::i64;
};

enum class Access : std::uint8_t { read, write };

constexpr bool is_index(Int index, Int length) { return to_word(index) < to_word(length); }

constexpr std::size_t item_offset(Int index, std::size_t item_size,
                                  std::size_t items = kArrayItemsOffset) {
  return items + (static_cast<std::size_t>(index) * item_size);
}

Place find_other_field(Cpu& cpu, Ref object, const FieldDescr& descr, Access access);
Place find_other_item(Cpu& cpu, Ref array, Int index, const ArrayDescr& descr);
Int find_other_length(Cpu& cpu, Ref array, const ArrayDescr& descr);

inline Place field(Cpu& cpu, Ref object, const FieldDescr& descr, Access access) {
  if (object.is_in(descr.owners)) [[likely]]
    return {object, descr.offset, descr.scalar};
  return find_other_field(cpu, object, descr, access);
}

inline Place item(Cpu& cpu, Ref array, Int index, const ArrayDescr& descr) {
  if (array.is_in(descr.arrays) && is_index(index, array.length(kArrayItemsOffset))) [[likely]] {
    return {array, item_offset(index, size_of(descr.scalar)), descr.scalar};
  }
  return find_other_item(cpu, array, index, descr);
}

inline Int length(Cpu& cpu, Ref array, const ArrayDescr& descr) {
  return array.is_in(descr.arrays) ? array.length(kArrayItemsOffset)
                                   : find_other_length(cpu, array, descr);
}

Place interior_field(Cpu& cpu, Ref array, Int index, const InteriorDescr& descr);

// `bytes` of the items of an array or string that holds no refs, from `offset` in the object.
Place bytes_within(Cpu& cpu, Ref object, Int offset, std::optional<Scalar> scalar);

bool check_index(Cpu& cpu, Int index, Int length);
bool check_range(Cpu& cpu, Int start, Int count, Int length);

// The type of `array`, or null if it is no array. A string is none.
const Type* array_type(Cpu& cpu, Ref array);

// The ranges may overlap.
void copy_items(Cpu& cpu, Ref source, Ref target, Int source_start, Int target_start, Int count);

// The class of an instance, or null if it is none.
const Type* class_of(Cpu& cpu, Ref instance);

bool is_subclass(Cpu& cpu, const Type& type, Int vtable);

// A string's characters are bytes, and a unicode string's are code points.
template <class Char>
inline constexpr TypeId kStringTypeOf = sizeof(Char) == 1 ? kStringType : kUnicodeType;

[[gnu::cold]] void stop_at_wrong_type(Cpu& cpu, Ref ref, std::string_view wanted);

// The descr names a declared type, but no field of it that the op can use.
[[gnu::cold]] void stop_at_bad_field(Cpu& cpu, const FieldDescr& descr);

// The directives that would give an inferred type a layout.
std::string advice_to_declare(const Type& type);

// Of what is known to be a string.
template <class Char>
std::span<Char> characters_of(Ref string) {
  return {reinterpret_cast<Char*>(string.at(kStringItemsOffset)),
          static_cast<std::size_t>(string.length(kStringItemsOffset))};
}

template <class Char>
std::span<Char> characters(Cpu& cpu, Ref string) {
  if (string.is_in({kStringTypeOf<Char>, 1})) [[likely]]
    return characters_of<Char>(string);
  stop_at_wrong_type(cpu, string, sizeof(Char) == 1 ? "a byte string" : "a unicode string");
  return {};
}

}  // namespace jitcode
