// Which variables hold a value that may still be read. The verifier asks it of registers, and
// lowering of its own slots.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include <boost/container/small_vector.hpp>

#include <jitcode/ir/listing.hpp>

namespace jitcode {

// One instruction, as data flow sees it. Variables are numbered from 0.
struct FlowNode {
  boost::container::small_vector<std::uint32_t, 4> reads;
  boost::container::small_vector<std::uint32_t, 2> jumps;
  // Set only on the way to the next node: an op that jumps or raises leaves its result alone.
  std::uint32_t writes = kNone;
  // Where an exception goes. On that way, the exception variable is set.
  std::uint32_t handler = kNone;
  bool falls_through = true;
};

struct FlowGraph {
  std::vector<FlowNode> nodes;
  std::uint32_t variable_count = 0;
  std::uint32_t exception_variable = 0;
};

// The variables are the positions that `listing.banks` gives its registers.
FlowGraph flow_graph(const Listing& listing);

class Liveness {
 public:
  explicit Liveness(const FlowGraph& graph);

  // Just before `node` runs.
  [[nodiscard]] bool is_live(std::uint32_t node, std::uint32_t variable) const {
    return ((row(node)[variable / 64] >> (variable % 64)) & 1) != 0;
  }

  template <class Visit>
  void for_each_live(std::uint32_t node, Visit visit) const {
    for_each_set(row(node), visit);
  }

  // The variables whose present values are still needed once `node` has run.
  [[nodiscard]] std::vector<std::uint32_t> live_across(const FlowGraph& graph,
                                                       std::uint32_t node) const;

 private:
  using Row = std::span<const std::uint64_t>;

  template <class Visit>
  static void for_each_set(Row row, Visit visit) {
    for (std::uint32_t word = 0; word < row.size(); ++word) {
      for (std::uint64_t bits = row[word]; bits != 0; bits &= bits - 1) {
        visit((word * 64) + static_cast<std::uint32_t>(std::countr_zero(bits)));
      }
    }
  }

  [[nodiscard]] Row row(std::uint32_t node) const { return {&bits_[node * width_], width_}; }
  void gather_successors(const FlowGraph& graph, std::uint32_t node,
                         std::span<std::uint64_t> live) const;

  std::size_t width_;                // words to a row
  std::vector<std::uint64_t> bits_;  // a row for each node, and an empty one past the end
};

}  // namespace jitcode
