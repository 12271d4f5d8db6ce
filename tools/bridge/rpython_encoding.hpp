// A linked module as the assembler of RPython 7.3.11 would encode it, for a port to run.
//
// Every value is a 64-bit int there. A float is its bits. A ref is 0 for NULL, odd if it is tagged,
// and else the even number of an object.
#pragma once

#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <jitcode/interp/observer.hpp>
#include <jitcode/tools/bridge/python.hpp>

namespace jitcode::bridge {

// It has more of something than the encoding has room for.
struct NoRoom {
  std::string cause;
};

struct EncodedOp {
  struct Operand {
    Kind kind = Kind::void_;
    std::uint32_t slot = kNone;  // in our frame, if it is a register
    Int constant = 0;
  };

  Op op = Op::live;
  std::uint32_t position = 0;  // in RPython's code
  std::vector<Operand> values;
  std::uint32_t result = kNone;  // a slot
};

class RPythonEncoding {
 public:
  // Throws NoRoom.
  explicit RPythonEncoding(const Program& program);

  // The `module` of the protocol.
  [[nodiscard]] Json data() const;

  // Not for a -live-.
  [[nodiscard]] const EncodedOp& at(Position position) const {
    return ops_.at(std::pair(position.jitcode, position.offset));
  }

  // Objects are numbered from the prebuilt ones on; then come the unknown ones, and then the new.
  [[nodiscard]] static Int number_of_object(std::size_t index) {
    return 2 * static_cast<Int>(index + 1);
  }
  [[nodiscard]] Int number_of_non_object(Ref ref) const;
  [[nodiscard]] std::size_t first_new_object() const;

 private:
  class Assembler;

  struct Code {
    std::vector<std::byte> bytes;
    PerKind<std::vector<Int>> constants;
    Arity registers;
  };

  struct EncodedDescr {
    std::string text;
    std::uint32_t jitcode = kNone;
    std::vector<std::pair<Int, std::uint32_t>> cases;
  };

  const Program* program_;
  std::vector<Code> jitcodes_;
  std::vector<std::string> insns_;  // by opcode
  std::vector<EncodedDescr> descrs_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> descr_numbers_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, EncodedOp> ops_;
};

}  // namespace jitcode::bridge
