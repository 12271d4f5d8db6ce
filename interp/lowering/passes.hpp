// The passes over a Routine. Each keeps every result, trap and position; any may be left out.
#pragma once

#include <array>
#include <string_view>

#include <jitcode/interp/lowering/routine.hpp>

namespace jitcode {

// Brings ops that mean the same to one spelling, so that fewer forms and fusions cover more code.
void canonicalize(const Program& program, Routine& routine);

// Turns calls of division and sqrt into ops, and has other calls write their arguments straight
// into the callee's frame.
void resolve_calls(const Program& program, Routine& routine);

// Skips jumps to jumps, ends a loop with its own test, and drops what cannot be reached.
void thread_jumps(const Program& program, Routine& routine);

// Has an op write where its result was going to be copied, and drops copies that nobody reads.
void coalesce_copies(const Program& program, Routine& routine);

struct Pass {
  std::string_view name;
  void (*run)(const Program& program, Routine& routine);
};

inline constexpr std::array<Pass, 4> kPasses = {{
    {"canonicalize", canonicalize},
    {"resolve-calls", resolve_calls},
    {"coalesce-copies", coalesce_copies},
    {"thread-jumps", thread_jumps},
}};

// The branch that jumps exactly when `op` does not. Float compares have none, because of NaN.
std::optional<Op> opposite_branch(Op op);

}  // namespace jitcode
