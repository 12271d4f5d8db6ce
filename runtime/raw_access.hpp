// Checked access to raw memory.
#pragma once

#include <span>

#include <jitcode/runtime/access.hpp>

namespace jitcode {

// Empty after a fault.
std::span<std::byte> raw_bytes(Cpu& cpu, Int address, std::size_t size, Access access);

Place raw_field(Cpu& cpu, Int address, const FieldDescr& descr, Access access);
Place raw_item(Cpu& cpu, Int address, Int index, const ArrayDescr& descr, Access access);
Place raw_item_at(Cpu& cpu, Int address, Int offset, const ArrayDescr& descr, Access access);

// A ref in raw memory is always to a prebuilt object.
Ref raw_ref(Cpu& cpu, Int address, const FieldDescr& descr);

}  // namespace jitcode
