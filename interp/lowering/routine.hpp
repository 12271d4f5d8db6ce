// A jitcode on its way to the threaded engine. Its nodes are still jitcode ops, and each can be run
// by its plain semantics; so a pass only has to keep the meaning, and cannot make a node that the
// engine is unable to run.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <boost/container/small_vector.hpp>

#include <jitcode/interp/observer.hpp>
#include <jitcode/ir/liveness.hpp>
#include <jitcode/runtime/cpu.hpp>

namespace jitcode {

// First the jitcode's registers, as its Banks number them; then those that passes add.
using Variable = std::uint32_t;

struct Input {
  enum class Form : std::uint8_t {
    variable,  // `bits` is its number
    constant,  // `bits` is the value
    unknown,   // `bits` is an index into Program::unknowns
  };

  Form form = Form::variable;
  Kind kind = Kind::void_;
  Word bits = 0;

  static Input of_variable(Kind kind, Variable variable) {
    return {Form::variable, kind, variable};
  }
  static Input of_int(Int value) { return {Form::constant, Kind::int_, to_word(value)}; }

  [[nodiscard]] bool is_variable() const { return form == Form::variable; }
  [[nodiscard]] bool is_constant() const { return form == Form::constant; }
  [[nodiscard]] bool is(Variable other) const { return is_variable() && bits == other; }
  [[nodiscard]] Variable variable() const { return static_cast<Variable>(bits); }
};

// What a call turned out to be.
enum class Callee : std::uint8_t {
  other,     // or the node is no call
  jitcode,   // Node::callee_jitcode, with its arguments in place
  computed,  // the function in its first input, with its arguments in place
  floored_div,
  floored_mod,
  square_root,
};

struct Node {
  Op op = Op::live;
  Callee callee = Callee::other;
  std::uint32_t callee_jitcode = kNone;
  Position position;  // in the source

  // The implicit register first, then the values, with the items of lists in their place.
  boost::container::small_vector<Input, 3> inputs;
  boost::container::small_vector<std::uint8_t, 6> list_lengths;
  const Descr* descrs = nullptr;  // those of one op are side by side
  Variable result = kNone;

  // These lead to the indexes of nodes.
  std::uint32_t target = kNone;
  std::uint32_t handler = kNone;
  SwitchTable cases;

  [[nodiscard]] Arity arguments() const;
  [[nodiscard]] bool is_copy() const {
    return op == Op::int_copy || op == Op::ref_copy || op == Op::float_copy;
  }

  // Whether a callee's frame may be built on top of this one while the node runs.
  [[nodiscard]] bool pushes_frame() const { return info(op).calls && callee <= Callee::computed; }

  template <class Visit>
  void for_each_target(Visit visit) {
    if (target != kNone) visit(target);
    if (handler != kNone) visit(handler);
    for (auto& entry : cases) visit(entry.second);
  }
};

struct Routine {
  struct VariableInfo {
    Kind kind = Kind::void_;
    // Which argument it is of this routine, or of the next call that this routine makes.
    std::uint32_t parameter = kNone;
    std::uint32_t outgoing = kNone;
  };

  std::uint32_t jitcode = 0;
  Arity parameters;
  std::vector<Node> nodes;
  std::vector<VariableInfo> variables;
  Variable exception = 0;

  Variable add_variable(VariableInfo variable);

  // Puts in each node's place what `expand(node, out)` appends to `out`, which may be nothing.
  // Jumps to a node then lead to the first of those.
  void rewrite(absl::FunctionRef<void(Node& node, std::vector<Node>& out)> expand);

  // By node, whether anything jumps there.
  [[nodiscard]] std::vector<bool> find_targets();
  [[nodiscard]] FlowGraph flow_graph() const;
};

Node make_copy(Input source, Variable result, Position position);

// The first stage: the jitcode's ops, for a call that passes `parameters`, less all hints.
// `start` is as for Engine::run.
Routine translate(Cpu& cpu, std::uint32_t jitcode, const Arity& parameters,
                  std::optional<std::uint32_t> start = {});

std::string format_node(const Program& program, const Routine& routine, const Node& node);
std::string format_routine(const Program& program, const Routine& routine);

}  // namespace jitcode
