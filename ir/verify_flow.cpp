// The paths through one jitcode: where they end, and what is set along them.
#include <algorithm>
#include <bitset>

#include <fmt/core.h>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/ir/limits.hpp>
#include <jitcode/ir/liveness.hpp>
#include <jitcode/ir/verifier.hpp>

namespace jitcode {
namespace {

// Visits the nodes that `start` reaches, nearest first, until `visit` returns false. No path is
// followed past a point that sets the variable `unset`. The node past the end may be among them.
template <class Visit>
void walk(const FlowGraph& graph, std::uint32_t start, std::uint32_t unset, Visit visit) {
  std::vector<std::uint8_t> seen(graph.nodes.size() + 1);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> queue = {
      {start, start}};  // node, and whence
  seen[start] = 1;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const std::uint32_t node = queue[next].first;
    if (!visit(node, queue[next].second)) return;
    if (node == graph.nodes.size()) continue;
    const auto reach = [&](std::uint32_t successor) {
      if (std::exchange(seen[successor], 1) == 0) queue.emplace_back(successor, node);
    };
    const FlowNode& flow = graph.nodes[node];
    if (flow.falls_through && (unset == kNone || flow.writes != unset)) reach(node + 1);
    for (const std::uint32_t target : flow.jumps) reach(target);
    if (flow.handler != kNone && unset != graph.exception_variable) reach(flow.handler);
  }
}

class FlowVerifier {
 public:
  FlowVerifier(const ModuleTables& tables, Listing& listing, Diagnostics& diagnostics)
      : sources_(&tables.sources),
        listing_(&listing),
        diagnostics_(&diagnostics),
        graph_(flow_graph(listing)),
        liveness_(graph_) {}

  void verify() {
    if (listing_->instructions.empty()) {
      diagnostics_->error(*sources_, listing_->location,
                          fmt::format("`{}` has no ops", listing_->name), "add at least a return");
      return;
    }
    verify_end();
    verify_result_kind();
    liveness_.for_each_live(
        0, [&](std::uint32_t position) { verify_input(listing_->banks.at(position)); });
    verify_hints();
  }

 private:
  void verify_end() {
    const std::size_t end = graph_.nodes.size();
    const auto targets_end = [&](const Label& label) { return label.target == end; };
    if (!graph_.nodes.back().falls_through && std::ranges::none_of(listing_->labels, targets_end))
      return;
    const std::optional<std::uint32_t> last = last_before_end(graph_, 0);
    if (!last) return;
    const Instruction& instruction = listing_->instructions[*last];
    const auto ends = [](const Instruction& other) { return !info(other.op).falls_through; };
    diagnostics_->error(*sources_, instruction.location,
                        fmt::format("{}from here, the run falls off the end of `{}`",
                                    std::ranges::any_of(listing_->instructions, ends)
                                        ? ""
                                        : "this is a fragment with no return: ",
                                    listing_->name),
                        instruction.stated_offset != kNone
                            ? "the dump may have been cut short"
                            : "end it with a return, a raise or a goto");
  }

  void verify_result_kind() {
    std::optional<Kind>& result = listing_->signature.result;
    for (const Instruction& instruction : listing_->instructions) {
      if (!info(instruction.op).returns) continue;
      const Kind kind = info(instruction.op).returned_kind();
      if (result.value_or(kind) != kind) {
        diagnostics_->error(*sources_, instruction.location,
                            fmt::format("this returns {}, but above `{}` returns {}",
                                        with_article(kind), listing_->name, with_article(*result)),
                            "a jitcode has one result kind");
        return;
      }
      result = kind;
    }
  }

  // A register that is live on entry is an argument, or a mistake.
  void verify_input(Register reg) {
    if (reg == kExceptionRegister) {
      diagnostics_->warning(*sources_, first_unset_read(*listing_, reg).location,
                            "this can be reached when no exception has been caught, and then traps",
                            "only catch_exception sets one; an overflow jump does not");
    } else if (reg.index == Register::kTemporary) {
      diagnostics_->error(*sources_, first_unset_read(*listing_, reg).location,
                          "this can pop before anything is pushed",
                          fmt::format("put {}_push before it", name_of(reg.kind)));
    } else if (listing_->parameters && reg.index >= (*listing_->parameters)[reg.kind]) {
      diagnostics_->error(*sources_, location_of(first_unset_read(*listing_, reg), reg),
                          fmt::format("{} can be read before it is set", format_register(reg)),
                          "set it on every path to here, or list it in the `.jitcode` line");
    } else {
      listing_->signature.needs[reg.kind] = reg.index + 1;
    }
  }

  void verify_hints() {
    std::uint32_t handler = kNone;  // of the last op, -live- aside
    bool after_raising_op = false;
    for (std::uint32_t index = 0; index < listing_->instructions.size(); ++index) {
      const Instruction& instruction = listing_->instructions[index];
      if (instruction.op == Op::live) {
        verify_live(index, handler);
        continue;
      }
      if (instruction.op == Op::catch_exception && !after_raising_op) {
        diagnostics_->warning(*sources_, instruction.location,
                              "this catch_exception can catch nothing",
                              "it must follow a call or a raise, with only -live- between");
      }
      handler = graph_.nodes[index].handler;
      after_raising_op = info(instruction.op).can_raise;
    }
  }

  // Between a call and its catch_exception, what the handler needs is live too.
  template <class Visit>
  void for_each_live_register(std::uint32_t index, std::uint32_t handler, Visit visit) const {
    const auto visit_numbered = [&](std::uint32_t position) {
      const Register reg = listing_->banks.at(position);
      if (reg.index < Register::kTemporary) visit(reg);
    };
    liveness_.for_each_live(index, visit_numbered);
    if (handler == kNone) return;
    liveness_.for_each_live(handler, [&](std::uint32_t position) {
      if (!liveness_.is_live(index, position)) visit_numbered(position);
    });
  }

  void verify_live(std::uint32_t index, std::uint32_t handler) {
    Instruction& live = listing_->instructions[index];
    if (live.operands.empty() && live.stated_offset == kNone) {
      for_each_live_register(index, handler, [&](Register reg) {
        live.operands.push_back({Operand::Form::reg, reg.kind, reg.index, live.location.column});
      });
      // As the codewriter sorts them: %i10 comes before %i2.
      std::ranges::sort(live.operands, {},
                        [](const Operand& item) { return format_register(item.reg()); });
      return;
    }
    PerKind<std::bitset<limits::kRegistersPerKind>> listed;
    for (const Operand& operand : live.operands) {
      if (operand.form == Operand::Form::reg) listed[operand.kind].set(operand.index);
    }
    std::string lacking;
    for_each_live_register(index, handler, [&](Register reg) {
      if (!listed[reg.kind][reg.index])
        lacking += (lacking.empty() ? "" : ", ") + format_register(reg);
    });
    if (lacking.empty()) return;
    diagnostics_->error(
        *sources_, live.location,
        fmt::format("this -live- lacks {}, whose value is still needed", lacking),
        "list it; or, with no offset column, write a bare -live- to have it computed");
  }

  const Sources* sources_;
  Listing* listing_;
  Diagnostics* diagnostics_;
  FlowGraph graph_;
  Liveness liveness_;
};

}  // namespace

void verify_flow(const ModuleTables& tables, Listing& listing, Diagnostics& diagnostics) {
  FlowVerifier(tables, listing, diagnostics).verify();
}

std::optional<std::uint32_t> last_before_end(const FlowGraph& graph, std::uint32_t start) {
  std::optional<std::uint32_t> last;
  walk(graph, start, kNone, [&](std::uint32_t node, std::uint32_t whence) {
    if (node == graph.nodes.size()) last = whence;
    return !last;
  });
  return last;
}

const Instruction& first_unset_read(const Listing& listing, Register reg) {
  const FlowGraph graph = flow_graph(listing);
  const std::uint32_t variable = listing.banks.position(reg);
  std::uint32_t reader = 0;
  walk(graph, 0, variable, [&](std::uint32_t node, std::uint32_t /*whence*/) {
    if (node == graph.nodes.size() || std::ranges::count(graph.nodes[node].reads, variable) == 0) {
      return true;
    }
    reader = node;
    return false;
  });
  return listing.instructions[reader];
}

}  // namespace jitcode
