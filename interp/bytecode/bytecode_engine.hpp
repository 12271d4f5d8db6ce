// All that an engine over the compact bytecode does but dispatch. Like RPython's blackhole
// interpreter, it runs every op as it stands. A frame is a window on one stack, with a bank of
// registers for each kind.
#pragma once

#include <cstdint>
#include <vector>

#include <jitcode/interp/engine.hpp>

namespace jitcode {

// Reads the operands of the instruction at `pc`, for semantics.hpp.
struct BytecodeCursor {
  const std::uint8_t* pc = nullptr;
  const std::uint8_t* code = nullptr;
  PerKind<Word*> banks{};
  const Jitcode* jitcode = nullptr;
  const LinkedJitcode* linked = nullptr;
  Cpu* cpu = nullptr;
  std::uint16_t label_offset = 0;

  [[nodiscard]] Word& at(Register reg) const {
    return banks[Kind::int_][jitcode->banks.position(reg)];
  }
  [[nodiscard]] Word implicit(Register reg) const { return at(reg); }

  Word value(Kind kind) {
    const std::uint8_t byte = *pc++;
    if (byte == kConstantByte) {
      if (const std::size_t number = linked->constant_at[static_cast<std::size_t>(pc - code) - 1]) {
        return cpu->evaluate(linked->constants[number - 1]);
      }
    }
    return banks[kind][byte];
  }

  std::size_t list_length() { return *pc++; }
  std::uint16_t two_bytes() { return read_two_bytes(std::exchange(pc, pc + 2)); }
  void label() { label_offset = two_bytes(); }
  const SwitchTable& cases() { return linked->switches[two_bytes()]; }
  const Descr& descr() { return linked->descrs[two_bytes()]; }

  void skip(Role role) { pc += role == Role::value ? 1U : role == Role::list ? 1U + *pc : 2U; }
};

class BytecodeEngine : public Engine {
 public:
  BytecodeEngine(Cpu& cpu, const EngineOptions& options)
      : cpu_(&cpu), options_(options), origin_(cpu.heap) {}

  Flow run(std::uint32_t jitcode, std::optional<std::uint32_t> start) final;
  [[nodiscard]] std::vector<Position> backtrace() const final;
  [[nodiscard]] Position origin() const final { return origin_.position(); }

  // Follows the Flow of the op from `op` up to `end`, where its result register, if any, is
  // named. Runs a collection if one is due. The cursor that it gives has no pc if the run is over.
  BytecodeCursor follow(Flow flow, const std::uint8_t* op, const std::uint8_t* end);

 protected:
  [[nodiscard]] Observer* observer() const { return options_.observer; }

  // Of the op at the cursor. If the observer stands in for it, moves the cursor and returns true.
  bool tell_observer(BytecodeCursor& cursor);

 private:
  // Calls `step` on a copy of the cursor, until that returns false.
  virtual void loop(const BytecodeCursor& start) = 0;

  struct Frame {
    const Jitcode* code = nullptr;
    std::uint32_t jitcode = 0;
    std::uint32_t base = 0;  // in the stack
    // In the code: the op that is running, and the end of its operands.
    std::uint32_t op = 0;
    std::uint32_t end = 0;
  };

  static Kind result_kind(const Frame& frame);
  [[nodiscard]] FrameView view(std::uint32_t offset) const;
  BytecodeCursor cursor_at(std::uint32_t offset);
  BytecodeCursor finish(Flow outcome);
  BytecodeCursor stop(Trap limit);
  BytecodeCursor push(std::uint32_t jitcode);
  BytecodeCursor resume(Word result);
  BytecodeCursor unwind(Ref exception);
  bool collect(Flow& flow);

  Cpu* cpu_;
  EngineOptions options_;
  std::vector<Frame> frames_;
  std::vector<Word> stack_;
  Flow outcome_;
  RaiseOrigin origin_;
};

}  // namespace jitcode
