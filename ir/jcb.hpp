// The .jcb file: bytecode with its tables. docs/bytecode.md gives the layout. Every later release
// reads every released version, so a change of layout is a new kJcbVersion and keeps the old path.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <jitcode/ir/bytecode.hpp>
#include <jitcode/ir/diagnostic.hpp>

namespace jitcode {

inline constexpr std::uint32_t kJcbVersion = 1;

bool is_jcb(std::string_view bytes);

std::string write_jcb(const Bytecode& bytecode);

// Decodes the file into `module`, which is then to be verified as if it had been read from text.
void read_jcb(const std::string& name, std::string_view bytes, Module& module,
              Diagnostics& diagnostics);

}  // namespace jitcode
