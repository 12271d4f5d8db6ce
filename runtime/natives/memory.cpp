// Arrays, raw blocks, and the oopspecs that only the JIT gives a meaning.
#include <array>

#include <jitcode/runtime/access.hpp>
#include <jitcode/runtime/natives/native.hpp>
#include <jitcode/runtime/raw_access.hpp>

namespace jitcode {
namespace {

// RPython's looks at nothing unless there is an item to copy.
void array_copy(Cpu& cpu, Ref source, Ref target, Int source_start, Int target_start, Int count) {
  if (count <= 0) return;
  const Word distance =
      to_word(std::max(source_start, target_start)) - to_word(std::min(source_start, target_start));
  if (source == target && source.is_object() && count > 1 && distance < to_word(count)) {
    cpu.stop(Trap::bounds, "the two ranges overlap, which ll_arraycopy does not allow");
    return;
  }
  copy_items(cpu, source, target, source_start, target_start, count);
}

void array_move(Cpu& cpu, Ref array, Int source_start, Int target_start, Int count) {
  if (count > 0) copy_items(cpu, array, array, source_start, target_start, count);
}

// Always a copy, as when RPython's collector cannot shrink in place.
Ref shrink_array(Cpu& cpu, Ref array, Int length) {
  if (!cpu.check_object(array)) return {};
  const Type& type = cpu.type_of(array);
  if (!type.is_array()) stop_at_wrong_type(cpu, array, "an array or string");
  if (!check_range(cpu, 0, length, type.length_of(array))) return {};
  const Ref shrunk = cpu.allocate(type, length);
  if (shrunk.is_null()) return {};
  const std::size_t end = item_offset(length, type.item_size, type.size);
  if (!type.ref_offsets.empty()) cpu.heap.note_stores(shrunk, type.size, end - type.size);
  std::memcpy(shrunk.at(kHeaderBytes), array.at(kHeaderBytes), end - kHeaderBytes);
  store(shrunk.at(type.size - sizeof(Int)), length);
  return shrunk;
}

// Of an array of any type.
Int array_length(Cpu& cpu, Ref array) {
  const Type* const type = array_type(cpu, array);
  return type == nullptr ? 0 : type->length_of(array);
}

Ref force_virtual(Cpu& /*cpu*/, Ref object) { return object; }
void force_virtualizable(Cpu& /*cpu*/, Ref /*object*/) {}

constexpr std::array kMemoryNatives = {
    by_oopspec<array_copy>("OS_ARRAYCOPY", 1),
    by_oopspec<array_move>("OS_ARRAYMOVE", 9),
    by_oopspec<shrink_array>("OS_SHRINK_ARRAY", 3),
    by_oopspec<raw_malloc>("OS_RAW_MALLOC_VARSIZE_CHAR", 110),
    by_oopspec<raw_free>("OS_RAW_FREE", 111),
    by_oopspec<force_virtual>("OS_JIT_FORCE_VIRTUAL", 120),
    by_oopspec<force_virtualizable>("OS_JIT_FORCE_VIRTUALIZABLE", 121),
    by_name<array_copy>("ll_arraycopy"),
    by_name<array_move>("ll_arraymove"),
    by_name<array_length>("llop.array_length"),
};

}  // namespace

std::span<const Native> memory_natives() { return kMemoryNatives; }

}  // namespace jitcode
