#include <algorithm>

#include <jitcode/interp/lowering/control_flow.hpp>
#include <jitcode/interp/lowering/passes.hpp>

namespace jitcode::passes {
namespace {

// In nodes.
constexpr double kWorthOfOneCall = 32;
constexpr double kLargestCallee = 100;
constexpr std::size_t kGrowthByInlining = 400;

// A callee with more bytes than this for each node allowed is not even looked at.
constexpr double kBytesPerNode = 20;

// Recursion is a loop of its own.
constexpr double kTurnsOfARecursion = 8;

// Each level doubles the code of a recursion that forks, and saves less than the one before.
constexpr std::uint32_t kDeepestRecursion = 2;

struct Candidate {
  std::uint32_t call;
  const Routine* callee;
  double merit;
};

std::vector<Candidate> find_candidates(Lowerer& lowerer, const Routine& routine) {
  std::vector<Candidate> candidates;
  if (std::ranges::none_of(routine.nodes, &Node::pushes_frame)) return candidates;
  ControlFlow flow(routine);
  const std::vector<double> frequencies = estimate_frequencies(routine, flow);
  for (const Node& node : routine.nodes) {
    const std::uint32_t callee = known_callee(lowerer.program, node);
    if (callee == kNone || routine.times_inside(node, callee) > kDeepestRecursion) continue;
    const std::uint32_t index = routine.index_of(node);
    const double frequency =
        frequencies[flow.block_of[index]] * (callee == routine.jitcode ? kTurnsOfARecursion : 1);
    const double largest = std::min(kLargestCallee, frequency * kWorthOfOneCall);
    const std::size_t bytes = lowerer.program.bytecode.jitcodes[callee].code.size();
    if (static_cast<double>(bytes) > largest * kBytesPerNode) continue;
    const Routine& body = lowerer.callee(callee);
    if (body.size() <= largest) candidates.push_back({index, &body, frequency / body.size()});
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::merit);
  return candidates;
}

// The callee's nodes go at the end, so that no index changes.
void splice(Routine& routine, std::uint32_t index, const Routine& callee) {
  Node call = std::move(routine.nodes[index]);
  routine.nodes[index] = call.as_goto(routine.size());
  const auto frame = static_cast<std::uint32_t>(routine.inlined_calls.size());
  const std::uint32_t depth =
      call.inlined_at == kNone ? 0 : routine.inlined_calls[call.inlined_at].depth;
  routine.inlined_calls.push_back({call.position, call.inlined_at, depth + 1});

  std::vector<Variable> variables(callee.variables.size(), kNone);
  variables[callee.raised] = routine.raised;
  const auto rename = [&](Variable variable) {
    if (variables[variable] == kNone)
      variables[variable] = routine.add_variable({callee.variables[variable].kind});
    return variables[variable];
  };
  for (Variable variable = 0; variable < callee.variables.size(); ++variable) {
    const auto [kind, parameter, outgoing] = callee.variables[variable];
    if (parameter == kNone) continue;
    const std::uint32_t position =
        call.arguments().start(kind) + parameter - callee.parameters.start(kind);
    routine.nodes.push_back(call.as_copy(call.argument_inputs()[position], rename(variable)));
  }

  const std::uint32_t start = routine.size();
  std::vector<Node> exits;
  for (Node node : callee.nodes) {
    node.inlined_at = frame;
    node.rename_variables(rename);
    node.for_each_target([&](std::uint32_t& target) { target += start; });
    if (node.handler == kNone && info(node.op).can_raise && !is_pure(node))
      node.handler = call.handler;
    if (info(node.op).returns) {
      const auto exit = static_cast<std::uint32_t>(start + callee.size() + exits.size());
      if (!node.inputs.empty()) exits.push_back(node.as_copy(node.inputs[0], call.result));
      exits.push_back(node.as_goto(index + 1));
      node = node.as_goto(exit);
    }
    routine.nodes.push_back(std::move(node));
  }
  std::ranges::move(exits, std::back_inserter(routine.nodes));
}

}  // namespace

void inline_calls(Lowerer& lowerer, Routine& routine) {
  const std::size_t limit = routine.size() + kGrowthByInlining;
  for (std::uint32_t round = 0; round < kMaxInlineDepth; ++round) {
    const std::uint32_t before = routine.size();
    for (const Candidate& candidate : find_candidates(lowerer, routine)) {
      if (routine.size() + candidate.callee->size() <= limit)
        splice(routine, candidate.call, *candidate.callee);
    }
    if (routine.size() == before) break;
  }
  routine.drop_unreached();
}

}  // namespace jitcode::passes
