// One jitcode as a list of instructions, which is what RPython calls an SSARepr. The reader makes
// one from text and the decoder from bytes.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <boost/container/small_vector.hpp>

#include <jitcode/ir/op.hpp>
#include <jitcode/ir/source.hpp>

namespace jitcode {

// Stands for "no such index", wherever an index is optional and space counts.
inline constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

struct Operand {
  enum class Form : std::uint8_t {
    reg,       // `index` is the register's number
    constant,  // ... is in the module's constants
    descr,     // ... is in the module's descrs
    label,     // ... is in the jitcode's labels
    cases,     // ... is in the jitcode's switches
    list,      // ... is how many of the operands after it are its items
  };

  Form form = Form::reg;
  Kind kind = Kind::void_;  // of a register or list
  std::uint32_t index = 0;
  std::uint32_t column = 0;

  [[nodiscard]] Register reg() const { return {kind, static_cast<std::uint16_t>(index)}; }
};

using Operands = boost::container::small_vector<Operand, 6>;

struct Instruction {
  Op op = Op::live;
  bool shows_targets = false;  // <IndirectCallTargets> follows the first operand
  std::optional<Register> result;
  Location location;
  std::uint32_t offset = 0;
  std::uint32_t stated_offset = kNone;  // from the offset column
  Operands operands;

  // Its result, or the temporary that it pushes to.
  [[nodiscard]] std::optional<Register> written() const {
    return result ? result : info(op).implicit_write;
  }
};

struct Label {
  std::string name;
  std::uint32_t target = kNone;  // the index of an instruction
};

// A line that is no instruction: a label, or `---`.
struct Mark {
  std::uint32_t before = 0;     // the index of an instruction
  std::uint32_t label = kNone;  // none for `---`
  std::uint32_t stated_offset = kNone;
  Location location;
};

struct Case {
  std::int64_t key = 0;
  std::uint32_t label = 0;
};

struct Signature {
  Arity needs;                 // up to the highest register of each kind that is live on entry
  std::optional<Kind> result;  // none if it never returns

  [[nodiscard]] bool fits(const Arity& supplied, Kind wanted) const {
    return supplied.covers(needs) && result.value_or(wanted) == wanted;
  }
};

// What a jitcode is apart from its instructions: the same in a Listing and in bytecode.
struct JitcodeHead {
  enum class Origin : std::uint8_t {
    named,    // by `.jitcode` or `.include ... as`
    stub,     // by `.stub NAME:`
    file,     // a bare dump, which is named after its file
    library,  // the same, found in a --lib folder
  };

  std::string name;
  Origin origin = Origin::named;
  Location location;
  std::uint8_t live_size = 3;       // the bytes that a -live- takes
  std::optional<Arity> parameters;  // if its header lists them
  std::vector<Label> labels;
  std::vector<Mark> marks;
  std::vector<std::vector<Case>> switches;

  // Found by the verifier.
  Banks banks;
  Signature signature;

  [[nodiscard]] bool is_named_by_file() const { return origin >= Origin::file; }
};

struct Listing : JitcodeHead {
  std::vector<Instruction> instructions;

  // The instruction that an exception from instruction `index` goes to, or kNone.
  [[nodiscard]] std::uint32_t handler_of(std::uint32_t index) const;

  [[nodiscard]] std::uint32_t target_of(const Operand& label) const {
    return labels[label.index].target;
  }

  // The offset of instruction `index`; one past the last, the size of the code.
  [[nodiscard]] std::uint32_t offset_of(std::size_t index) const;

  // The op at `offset`, -live- aside, or kNone.
  [[nodiscard]] std::uint32_t index_at(std::uint32_t offset) const;
};

// Gives each instruction the offset that RPython's assembler would.
void lay_out(Listing& listing);

// The size of -live- that the offset column shows, if it shows one.
std::optional<std::uint8_t> stated_live_size(const Listing& listing);

// For a verified instruction, calls `visit(operand, parameter)` for each operand in order, with
// the items of a list in its place. A site's operand number counts these.
template <class Visit>
void for_each_operand(const Instruction& instruction, Visit visit) {
  const Operand* operand = instruction.operands.data();
  for (const Parameter& parameter : info(instruction.op).parameters()) {
    if (parameter.role != Role::list) {
      visit(*operand++, parameter);
      continue;
    }
    for (std::uint32_t items = (operand++)->index; items > 0; --items) {
      visit(*operand++, Parameter{Role::value, parameter.kind});
    }
  }
}

// Which operand of a residual or conditional call is the function; for any other op, kNone.
std::uint32_t function_operand(Op op);

// How many values a call's lists hold.
Arity arguments_of(const Instruction& call);

// Where `instruction` names `reg`.
Location location_of(const Instruction& instruction, Register reg);

}  // namespace jitcode
