// Checks that a module is sound, so that nothing after this point needs to. What it cannot know
// before the run (classes, bounds, bindings) is checked then.
#pragma once

#include <jitcode/ir/diagnostic.hpp>
#include <jitcode/ir/liveness.hpp>
#include <jitcode/ir/module.hpp>

namespace jitcode {

// Checks one jitcode by itself. If it is sound, records its banks and signature, and fills in each
// -live- that was left for us to compute.
void verify_listing(const ModuleTables& tables, Listing& listing, Diagnostics& diagnostics);

// Checks jitcodes that are sound against each other: their names, and the calls between them.
void verify_calls(const Module& module, Diagnostics& diagnostics);

// The two halves of verify_listing. The second needs the first to have passed.
void verify_operands(const ModuleTables& tables, Listing& listing, Diagnostics& diagnostics);
void verify_flow(const ModuleTables& tables, Listing& listing, Diagnostics& diagnostics);

// Why a call does not fit `callee`.
std::string explain_misfit(const JitcodeHead& callee, const Arity& supplied, Kind wanted);

// If a run from the node `start` can fall off the end, the node that it falls from.
std::optional<std::uint32_t> last_before_end(const FlowGraph& graph, std::uint32_t start);

// The first instruction that can read `reg` before anything has set it; `reg` is live on entry.
const Instruction& first_unset_read(const Listing& listing, Register reg);

}  // namespace jitcode
