// The blocks and loops of a Routine, and a guess at how often each block runs.
#pragma once

#include <cstdint>
#include <vector>

#include <boost/container/small_vector.hpp>

#include <jitcode/interp/lowering/routine.hpp>

namespace jitcode {

struct Block {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  // The block that it falls into comes first, if there is one.
  boost::container::small_vector<std::uint32_t, 2> successors;
  boost::container::small_vector<std::uint32_t, 2> predecessors;
  std::uint32_t loop_depth = 0;
  bool is_header = false;
};

struct Loop {
  std::vector<std::uint32_t> blocks;  // the header first
  bool is_innermost = true;
};

class ControlFlow {
 public:
  explicit ControlFlow(const Routine& routine);

  // The blocks that can be reached, each before its successors except along back edges. The first
  // successor of a block follows it where that is possible.
  [[nodiscard]] std::vector<std::uint32_t> reverse_postorder() const;

  // Sets each block's `loop_depth` and `is_header` too.
  std::vector<Loop> find_loops();

  std::vector<Block> blocks;
  std::vector<std::uint32_t> block_of;  // by node
};

// By block, how often it is expected to run in one call. It finds the loops, and sorts each block's
// successors with the likeliest first.
std::vector<double> estimate_frequencies(const Routine& routine, ControlFlow& flow);

// Of a block that is expected never to run, relative to the code around it.
bool is_cold(const Block& block, double frequency);

}  // namespace jitcode
