// The ways to make one line of a module simpler. Many make it invalid, which the caller finds out.
#pragma once

#include <span>

#include <absl/functional/function_ref.h>

#include <jitcode/tools/fuzz/draft.hpp>
#include <jitcode/tools/fuzz/readings.hpp>

namespace jitcode::fuzz {

struct Site {
  const Draft& draft;
  std::size_t line;
  const Readings& readings;

  // Takes a changed draft, and says whether it was kept. After that an edit must offer no other.
  absl::FunctionRef<bool(Draft)> offer;
};

// Says whether one of its offers was kept.
using Edit = bool (*)(const Site& site);

// Those that can remove lines, the boldest first.
std::span<const Edit> cutting_edits();

// Those that only make lines plainer, which may let others be removed.
std::span<const Edit> polishing_edits();

}  // namespace jitcode::fuzz
