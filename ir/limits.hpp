// Every limit on input and on a run. docs/limits.md lists them for users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace jitcode::limits {

// RPython's own, which follow from its encoding.
inline constexpr std::size_t kRegistersPerKind = 256;
inline constexpr std::size_t kListItems = 255;
inline constexpr std::size_t kCodeBytes = 65'536;

// Ours, on what is read.
inline constexpr std::size_t kFileBytes = std::size_t{256} << 20;
inline constexpr std::size_t kLinesPerFile = std::size_t{1} << 23;
inline constexpr std::size_t kLinesPerJitcode = std::size_t{1} << 18;
inline constexpr std::size_t kNesting = 200;
inline constexpr std::size_t kIncludeDepth = 64;
inline constexpr std::size_t kInheritanceDepth = 256;
inline constexpr std::size_t kStructBytes = std::size_t{1} << 20;
inline constexpr std::size_t kErrors = 100;
inline constexpr std::size_t kErrorsShown = 20;

// Defaults for a run; each has an option.
inline constexpr std::uint64_t kDefaultHeapBytes = std::uint64_t{1} << 30;
inline constexpr std::uint32_t kDefaultDepth = 1'000'000;
inline constexpr std::int64_t kDefaultTestFuel = 100'000'000;

// The frames of one run, whatever the depth limit is.
inline constexpr std::size_t kStackBytes = std::size_t{1} << 30;

}  // namespace jitcode::limits
