// Runs a lowered node by the plain semantics of its op.
#pragma once

#include <jitcode/interp/lowering/routine.hpp>
#include <jitcode/runtime/calls.hpp>

namespace jitcode::threaded {

// The node's variables are slots in `frame`. A Flow to an offset holds the index of a node.
Flow execute_node(Cpu& cpu, const Node& node, const Word* frame);

}  // namespace jitcode::threaded
