// What a descr's text says, in any of its spellings: a translation's, the RPython tests' or ours.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <jitcode/ir/op.hpp>
#include <jitcode/ir/source.hpp>

namespace jitcode {

struct DescrText {
  enum class Class : std::uint8_t { any, size, field, array, interior, call, jitcode };

  Class descr_class = Class::any;
  // The type that a size, field, array or interior descr is about, as a name or an lltype's repr;
  // empty if the text gives only an address.
  std::string type;
  // The field or the jitcode. For a call, its oopspec: "OS_ARRAYCOPY", or "OS=1" in tests.
  std::string name;
  std::optional<Arity> arguments;  // from `<CallDescr(rri) ...>`

  [[nodiscard]] bool fits(Role role) const;
};

// Throws SyntaxError if `text` is no descr.
DescrText read_descr(std::string_view text, Location location);

// "a FieldDescr", for messages.
std::string_view describe(Role role);

}  // namespace jitcode
