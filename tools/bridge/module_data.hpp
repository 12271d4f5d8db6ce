// A linked module as JSON, so that bridge/ needs no reader and no linker of its own.
#pragma once

#include <span>
#include <string>

#include <jitcode/runtime/program.hpp>
#include <jitcode/tools/bridge/python.hpp>

namespace jitcode::bridge {

Json module_data(const Program& program);

// [form, number]
Json datum_data(const Datum& datum);

std::string to_hex(std::span<const std::byte> bytes);

Int address_of(const Program& program, const Function& function);

}  // namespace jitcode::bridge
