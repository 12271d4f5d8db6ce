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

// First the jitcode's registers, as its Banks number them; then those that passes add. On every
// path, each is set before it is read.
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
  static Input of_constant(Kind kind, Word bits) { return {Form::constant, kind, bits}; }
  static Input of_int(Int value) { return of_constant(Kind::int_, to_word(value)); }

  [[nodiscard]] bool is_variable() const { return form == Form::variable; }
  [[nodiscard]] bool is_constant() const { return form == Form::constant; }
  [[nodiscard]] bool is(Variable other) const { return is_variable() && bits == other; }
  [[nodiscard]] Variable variable() const { return static_cast<Variable>(bits); }

  bool operator==(const Input&) const = default;
};

// What an op turned out to be.
enum class Meaning : std::uint8_t {
  plain,
  known_call,     // of Node::callee, with its arguments in place
  computed_call,  // of the function in its first input, with its arguments in place
  native_call,    // of the function in its first input, which takes just these arguments
  floored_div,    // these six are calls of natives too
  floored_mod,
  unsigned_div,
  unsigned_mod,
  square_root,
  string_equality,
  class_slot,  // a getfield_raw whose input is an instance, and stands for its vtable
};

struct Node {
  // What a pass makes of a node to have it dropped.
  static constexpr Op kNothing = Op::live;

  Op op = kNothing;
  Meaning meaning = Meaning::plain;
  bool is_negated = false;  // a branch that jumps when the op would not

  // What earlier nodes have shown of the object in the first input.
  bool is_type_known = false;
  bool is_just_allocated = false;

  Position position;                 // in the source
  std::uint32_t inlined_at = kNone;  // in Routine::inlined_calls
  std::uint32_t callee = kNone;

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
  [[nodiscard]] std::span<Input> argument_inputs() {
    return std::span(inputs.data(), inputs.size()).last(arguments().total());
  }

  [[nodiscard]] bool reads(Variable variable) const;
  [[nodiscard]] bool has_unknown_input() const;
  [[nodiscard]] bool falls_through() const { return info(op).falls_through; }
  [[nodiscard]] bool has_targets() const {
    return target != kNone || handler != kNone || !cases.empty();
  }
  [[nodiscard]] bool is_copy() const {
    return op == Op::int_copy || op == Op::ref_copy || op == Op::float_copy;
  }

  // It goes one of two ways, and does nothing else.
  [[nodiscard]] bool is_branch() const {
    return target != kNone && op != Op::goto_ && info(op).result == Kind::void_;
  }

  // Whether a callee's frame may be built on top of this one while the node runs.
  [[nodiscard]] bool pushes_frame() const {
    return info(op).calls && meaning <= Meaning::computed_call;
  }

  // Other nodes that stand for the same op of the source.
  [[nodiscard]] Node as(Op other) const {
    return {.op = other, .position = position, .inlined_at = inlined_at};
  }
  [[nodiscard]] Node as_copy(Input source, Variable copy) const;
  [[nodiscard]] Node as_goto(std::uint32_t destination) const;

  // What is left of a branch, given whether its op's condition holds.
  [[nodiscard]] Node decided(bool holds) const {
    return holds == is_negated ? as_goto(target) : Node();
  }

  // Makes a branch jump to `destination` where it fell through, and fall through where it jumped.
  void invert(std::uint32_t destination);

  template <class Visit>
  void for_each_target(Visit visit) {
    visit_targets(*this, visit);
  }
  template <class Visit>
  void for_each_target(Visit visit) const {
    visit_targets(*this, visit);
  }

  // Those that it reads, then its result.
  template <class Rename>
  void rename_variables(Rename rename) {
    for (Input& input : inputs) {
      if (input.is_variable()) input.bits = rename(input.variable());
    }
    if (result != kNone) result = rename(result);
  }

 private:
  template <class Self, class Visit>
  static void visit_targets(Self& node, Visit visit) {
    if (node.target != kNone) visit(node.target);
    if (node.handler != kNone) visit(node.handler);
    for (auto& entry : node.cases) visit(entry.second);
  }
};

// A call whose callee's nodes are now the caller's.
struct InlinedCall {
  Position position;
  std::uint32_t inlined_at = kNone;
  std::uint32_t depth = 1;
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
  Variable raised = 0;  // set on the way to a handler, and read only by the copy that starts it
  std::vector<InlinedCall> inlined_calls;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(nodes.size()); }
  [[nodiscard]] std::uint32_t index_of(const Node& node) const {
    return static_cast<std::uint32_t>(&node - nodes.data());
  }

  // How many of the frames of the source that `node` runs in are of this jitcode.
  [[nodiscard]] std::uint32_t times_inside(const Node& node, std::uint32_t other) const;

  Variable add_variable(VariableInfo variable);

  // Puts in each node's place what `expand(node, out)` appends to `out`, which may be nothing.
  // Jumps to a node then lead to the first of those.
  void rewrite(absl::FunctionRef<void(Node& node, std::vector<Node>& out)> expand);

  // Drops the nodes that are Node::kNothing.
  void compact();
  void drop_unreached();

  // By node, whether anything jumps there.
  [[nodiscard]] std::vector<bool> find_targets() const;
  [[nodiscard]] FlowGraph flow_graph() const;
};

// The first stage: the jitcode's ops, for a call that passes `parameters`, less all hints.
// `start` is as for Engine::run.
Routine translate(Cpu& cpu, std::uint32_t jitcode, const Arity& parameters,
                  std::optional<std::uint32_t> start = {});

std::string format_node(const Program& program, const Routine& routine, const Node& node);
std::string format_routine(const Program& program, const Routine& routine);

}  // namespace jitcode
