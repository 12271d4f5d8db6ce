// The passes over a Routine. Each keeps every result, trap and position; any may be left out.
// lowerer.cpp gives their order.
#pragma once

#include <jitcode/interp/lowering/lowerer.hpp>

namespace jitcode::passes {

// Brings ops that mean the same to one spelling, and takes apart those that do several things.
void canonicalize(Lowerer& lowerer, Routine& routine);

// Recognises calls of natives, with division and sqrt among them, a class's slot and isinstance.
void find_idioms(Lowerer& lowerer, Routine& routine);

// Puts small callees in the place of the calls that are likely to run most.
void inline_calls(Lowerer& lowerer, Routine& routine);

// Skips jumps to jumps, and drops what cannot be reached.
void thread_jumps(Lowerer& lowerer, Routine& routine);

// Gives each use of a register for another purpose a variable of its own.
void split_variables(Lowerer& lowerer, Routine& routine);

// Reads through copies and folds constants. With `reuse-values`, it also does not load, compute or
// test a thing twice.
void propagate(Lowerer& lowerer, Routine& routine);

// Drops the nodes whose results nobody reads, if they cannot trap.
void drop_dead_code(Lowerer& lowerer, Routine& routine);

// Copies the first turn of each innermost loop, so that the later ones can rely on its loads and
// checks.
void peel_loops(Lowerer& lowerer, Routine& routine);

// A `for` loop computes its next index at the top of the body. Moving that to the bottom lets the
// two indexes be one variable.
void sink_increments(Lowerer& lowerer, Routine& routine);

// Marks the accesses whose object has already passed their check, or has just been allocated.
void drop_implied_checks(Lowerer& lowerer, Routine& routine);

// Merges variables that are never live together, first those that are copies of each other.
void coalesce(Lowerer& lowerer, Routine& routine);

// Orders the blocks so that the likely way falls through.
void lay_out(Lowerer& lowerer, Routine& routine);

// Replaces a goto with the few nodes that it leads to. That ends a loop with its own test.
void copy_tails(Lowerer& lowerer, Routine& routine);

// Has calls compute their arguments straight into the callee's frame.
void make_calls_direct(Lowerer& lowerer, Routine& routine);

// Of one node: leaves constants on the right, and takes the cheapest op for a constant operand.
void simplify(Node& node);

}  // namespace jitcode::passes
