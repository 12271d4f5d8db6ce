// What the reference engine saw as it ran a module, in words that can go back into its text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <absl/container/flat_hash_map.h>

#include <jitcode/interp/machine.hpp>

namespace jitcode::fuzz {

// One text, so that it can come from another process.
std::string take_readings(const std::string& module, MachineOptions options);

// Lines count from 0. What is not known is empty.
class Readings {
 public:
  explicit Readings(const std::string& taken);

  // What the op on that line last read from a register such as `%i0`: `5`, `null` or `a_node`.
  [[nodiscard]] std::string_view value(std::size_t line, std::string_view reg) const;

  // What the test on that line would have to expect, such as ` == 5` or ` traps null`.
  [[nodiscard]] std::string_view expectation(std::size_t line) const {
    return value(line, ".test");
  }

 private:
  absl::flat_hash_map<std::string, std::string> values_;
};

}  // namespace jitcode::fuzz
