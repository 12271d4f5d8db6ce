// The jitcodes to be scaffolded, as the search sees them: their ops in one numbered sequence, and
// the types and fields that their text names.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <boost/container/small_vector.hpp>

#include <jitcode/interp/observer.hpp>

namespace jitcode::scaffold {

using StepId = std::uint32_t;
using OwnerId = std::uint32_t;
using MemberId = std::uint32_t;

// A struct or class that a descr or constant names.
struct Owner {
  std::string name;  // as the dump has it, with its module
  bool looks_like_class = false;
  bool is_raw = false;
};

// A field or vtable slot. One name that is used with two kinds is two members.
struct Member {
  OwnerId owner = kNone;  // none for a slot that every vtable has
  std::string name;       // with no `inst_` or `cls_`
  Kind kind = Kind::void_;
  bool is_slot = false;
  std::string function;  // what to call a function that it holds
};

// One op, -live- aside.
struct Step {
  struct Value {
    Kind kind = Kind::void_;
    std::uint32_t position = kNone;  // in the frame, if it is a register
    std::uint32_t constant = kNone;  // in LinkedJitcode::constants
    std::uint32_t unknown = kNone;   // in Program::unknowns
  };
  struct DescrUse {
    const Descr* descr = nullptr;
    std::uint32_t operand = 0;
    std::uint32_t pooled = 0;
    MemberId member = kNone;
  };
  struct Case {
    Int key = 0;
    StepId target = kNone;
  };

  Position position;
  Op op = Op::live;
  const Instruction* instruction = nullptr;
  std::optional<Op> formula;  // the op on numbers that gives its result or decides its jump

  // The register that it reads implicitly, its plain operands, and from `first_listed` its lists.
  boost::container::small_vector<Value, 4> values;
  std::uint32_t first_listed = 0;
  boost::container::small_vector<DescrUse, 2> descrs;
  std::uint32_t result = kNone;  // in the frame

  StepId next = kNone;
  StepId label = kNone;
  StepId handler = kNone;  // where its catch_exception leads
  std::vector<Case> cases;

  template <class Linked>
  [[nodiscard]] const Linked& descr(std::size_t number) const {
    return std::get<Linked>(*descrs[number].descr);
  }
};

class Code {
 public:
  // Stubs with a body are left out.
  Code(const Program& program, std::uint32_t entry);

  [[nodiscard]] const Program& program() const { return *program_; }
  [[nodiscard]] std::uint32_t entry() const { return entry_; }
  [[nodiscard]] const Listing& listing(std::uint32_t jitcode) const { return listings_[jitcode]; }

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] const Step& operator[](StepId step) const { return steps_[step]; }
  [[nodiscard]] StepId at(Position position) const {
    return step_at_[position.jitcode][position.offset];
  }

  [[nodiscard]] const std::vector<Owner>& owners() const { return owners_; }
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }

  // The `T` of an unknown constant `$<* struct T>`, or kNone.
  [[nodiscard]] OwnerId owner_of_constant(std::uint32_t unknown) const {
    return constant_owners_[unknown];
  }

  // The `S` of `SizeDescr(S)`, or kNone.
  [[nodiscard]] OwnerId owner_of_descr(std::uint32_t pooled) const;

  // Marks the steps from which control can get to one that is marked.
  void mark_ancestors(std::vector<bool>& marked) const;

  // Whether every way to it needs a "yes" from the JIT, as to `ref_isvirtual`; or there is none.
  [[nodiscard]] bool is_dead(StepId step) const { return !is_live_[step]; }

 private:
  void add_steps(std::uint32_t jitcode);
  void add_operands(Step& step, std::uint32_t& constants, std::uint32_t& descrs);
  OwnerId add_owner(const std::string& name);
  MemberId add_member(const Step& step, Parameter parameter, const Step::DescrUse& use);
  [[nodiscard]] bool always_jumps(StepId branch) const;
  [[nodiscard]] std::vector<StepId> successors(StepId from) const;
  void connect();

  const Program* program_;
  std::uint32_t entry_;
  std::vector<Listing> listings_;
  std::vector<Step> steps_;
  std::vector<std::vector<StepId>> step_at_;
  std::vector<std::vector<StepId>> predecessors_;
  std::vector<bool> is_live_;

  std::vector<Owner> owners_;
  std::vector<Member> members_;
  std::vector<OwnerId> constant_owners_;
  absl::flat_hash_map<std::string, OwnerId> owner_ids_;
  absl::flat_hash_map<std::tuple<OwnerId, std::string, Kind, bool>, MemberId> member_ids_;
};

// Whether coverage counts it.
inline bool is_counted(const Step& step) { return step.op != Op::unreachable; }

// `text` with only what a name can hold, and with no module.
std::string plain_name(std::string_view text);

}  // namespace jitcode::scaffold
