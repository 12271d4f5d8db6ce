#include <jitcode/ir/liveness.hpp>

#include <algorithm>
#include <numeric>

namespace jitcode {
namespace {

FlowNode flow_node(const Listing& listing, std::uint32_t index) {
  const Instruction& instruction = listing.instructions[index];
  const OpInfo& op = info(instruction.op);
  FlowNode node;
  node.falls_through = op.falls_through;
  if (instruction.op == Op::live || instruction.op == Op::catch_exception) return node;

  for (const Operand& operand : instruction.operands) {
    if (operand.form == Operand::Form::reg) {
      node.reads.push_back(listing.banks.position(operand.reg()));
    } else if (operand.form == Operand::Form::label) {
      node.jumps.push_back(listing.target_of(operand));
    } else if (operand.form == Operand::Form::cases) {
      for (const Case& item : listing.switches[operand.index]) {
        node.jumps.push_back(listing.labels[item.label].target);
      }
    }
  }
  if (op.implicit_read) node.reads.push_back(listing.banks.position(*op.implicit_read));
  if (const std::optional<Register> written = instruction.written())
    node.writes = listing.banks.position(*written);
  node.handler = listing.handler_of(index);
  return node;
}

// For each node, the nodes that jump or raise to it, as linked lists in two arrays.
class Jumpers {
 public:
  explicit Jumpers(const FlowGraph& graph) : first_(graph.nodes.size() + 1, kNone) {
    for (std::uint32_t node = 0; node < graph.nodes.size(); ++node) {
      for (const std::uint32_t target : graph.nodes[node].jumps) add(node, target);
      if (graph.nodes[node].handler != kNone) add(node, graph.nodes[node].handler);
    }
  }

  template <class Visit>
  void for_each(std::uint32_t target, Visit visit) const {
    for (std::uint32_t edge = first_[target]; edge != kNone; edge = edges_[edge].next) {
      visit(edges_[edge].from);
    }
  }

 private:
  struct Edge {
    std::uint32_t from;
    std::uint32_t next;
  };

  void add(std::uint32_t from, std::uint32_t target) {
    edges_.push_back({from, first_[target]});
    first_[target] = static_cast<std::uint32_t>(edges_.size() - 1);
  }

  std::vector<std::uint32_t> first_;
  std::vector<Edge> edges_;
};

}  // namespace

FlowGraph flow_graph(const Listing& listing) {
  FlowGraph graph;
  graph.variable_count = listing.banks.size();
  graph.exception_variable = listing.banks.position(kExceptionRegister);
  graph.nodes.reserve(listing.instructions.size());
  for (std::uint32_t index = 0; index < listing.instructions.size(); ++index) {
    graph.nodes.push_back(flow_node(listing, index));
  }
  return graph;
}

Liveness::Liveness(const FlowGraph& graph)
    : width_((graph.variable_count / 64) + 1), bits_((graph.nodes.size() + 1) * width_) {
  const Jumpers jumpers(graph);
  std::vector<std::uint32_t> pending(graph.nodes.size());
  std::iota(pending.begin(), pending.end(), 0);
  std::vector<std::uint8_t> is_pending(graph.nodes.size(), 1);
  const auto revisit = [&](std::uint32_t node) {
    if (std::exchange(is_pending[node], 1) == 0) pending.push_back(node);
  };

  boost::container::small_vector<std::uint64_t, 4> live(width_);
  while (!pending.empty()) {
    const std::uint32_t node = pending.back();
    pending.pop_back();
    is_pending[node] = 0;
    gather_successors(graph, node, {live.data(), width_});
    for (const std::uint32_t read : graph.nodes[node].reads) {
      live[read / 64] |= std::uint64_t{1} << (read % 64);
    }
    if (std::ranges::equal(live, row(node))) continue;
    std::ranges::copy(live, &bits_[node * width_]);
    jumpers.for_each(node, revisit);
    if (node > 0) revisit(node - 1);
  }
}

void Liveness::gather_successors(const FlowGraph& graph, std::uint32_t node,
                                 std::span<std::uint64_t> live) const {
  std::ranges::fill(live, 0);
  const auto add = [&](std::uint32_t successor, std::uint32_t except) {
    for (std::uint32_t word = 0; word < width_; ++word) {
      const std::uint64_t mask = except / 64 == word ? std::uint64_t{1} << (except % 64) : 0;
      live[word] |= row(successor)[word] & ~mask;
    }
  };
  const FlowNode& flow = graph.nodes[node];
  if (flow.falls_through) add(node + 1, flow.writes);
  for (const std::uint32_t target : flow.jumps) add(target, kNone);
  if (flow.handler != kNone) add(flow.handler, graph.exception_variable);
}

std::vector<std::uint32_t> Liveness::live_across(const FlowGraph& graph, std::uint32_t node) const {
  boost::container::small_vector<std::uint64_t, 4> live(width_);
  gather_successors(graph, node, {live.data(), width_});
  std::vector<std::uint32_t> variables;
  for_each_set({live.data(), width_},
               [&](std::uint32_t variable) { variables.push_back(variable); });
  return variables;
}

}  // namespace jitcode
