// Checked access to raw memory.
#pragma once

#include <span>
#include <string_view>

#include <jitcode/runtime/access.hpp>

namespace jitcode {

// Empty after a fault.
std::span<std::byte> raw_bytes(Cpu& cpu, Int address, std::size_t size, Access access);

// The bytes before the next NUL. Empty after a fault.
std::string_view raw_text(Cpu& cpu, Int address);

template <class T>
void store_raw(Cpu& cpu, Int address, T value) {
  const std::span<std::byte> bytes = raw_bytes(cpu, address, sizeof value, Access::write);
  if (!bytes.empty()) store(bytes.data(), value);
}

// NULL after a fault.
Int raw_malloc(Cpu& cpu, Int size);

// As in C, NULL may be freed.
void raw_free(Cpu& cpu, Int address);

Place raw_field(Cpu& cpu, Int address, const FieldDescr& descr, Access access);
Place raw_item(Cpu& cpu, Int address, Int index, const ArrayDescr& descr, Access access);
Place raw_item_at(Cpu& cpu, Int address, Int offset, const ArrayDescr& descr, Access access);

// A ref in raw memory is always to a prebuilt object.
Ref raw_ref(Cpu& cpu, Int address, const FieldDescr& descr);

}  // namespace jitcode
