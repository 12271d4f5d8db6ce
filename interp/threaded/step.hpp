// Threaded code, and the frames it runs in.
//
// Each node of a Routine becomes one Step, with its operands decoded. A step's handler runs it, and
// perhaps the few steps after it, and then jumps to the next handler. Since fusing changes only a
// handler, any step can be jumped to, or resumed at after a slow path.
#pragma once

#include <cstdint>
#include <vector>

#include <jitcode/interp/tail_calls.hpp>
#include <jitcode/runtime/cpu.hpp>

namespace jitcode::threaded {

struct Site;
struct Step;
struct Thread;

using Slot = std::uint16_t;

// What stays in machine registers for the whole run. The last three are the accumulators: a step
// leaves its result in its slot and in the one of its kind, from where the next can take it
// without waiting for the store.
#define JITCODE_STATE                                                                    \
  const Step *step, Word *frame, Thread &thread, Int fuel, Word last_int, Word last_ref, \
      Float last_float
#define JITCODE_STATE_AT(next) (next), frame, thread, fuel, last_int, last_ref, last_float

using Handler = JITCODE_HANDLER void (*)(JITCODE_STATE);

struct Step {
  Handler handler = nullptr;
  Slot result = 0;
  std::array<Slot, 3> inputs{};  // the slots of its inputs; one with fewer keeps sizes in the rest
  Word constant = 0;             // in place of one input
  Word detail = 0;               // a target, a TypeRange, a jump table or a reciprocal
  const Site* site = nullptr;

  // A field's offset, or the size of an object, a frame or a table.
  [[nodiscard]] Slot size() const { return inputs[2]; }
  // Of a new array's items; of a call, how many frames deeper its callee is.
  [[nodiscard]] Slot scale() const { return inputs[1]; }

  [[nodiscard]] const Step* target() const { return from_word<const Step*>(detail); }
  [[nodiscard]] TypeRange types() const { return from_word<TypeRange>(detail); }
  [[nodiscard]] const Step* const* jump_table() const {
    return from_word<const Step* const*>(detail);
  }
};

// Where a field is in the items of an array. A step keeps it in place of a constant.
struct Stride {
  std::uint32_t item_size;
  std::uint32_t offset;
};

// It sits just below a frame's slots. These start with the arguments: ints, refs, floats.
struct FrameHeader {
  const Step* call;
  Word* caller;
  Int depth_left;

  // NOLINTNEXTLINE(readability-non-const-parameter)
  static FrameHeader& of(Word* frame) { return *(reinterpret_cast<FrameHeader*>(frame) - 1); }
};

inline constexpr std::size_t kHeaderSlots = sizeof(FrameHeader) / sizeof(Word);

// Arguments, registers, the variables that lowering adds, and the arguments of a call.
inline constexpr std::size_t kMaxFrameSlots = 16384;

// What a call passes and expects, in one word.
constexpr Word call_shape(const Arity& arity, Kind result) {
  return (Word{1} << 63) | (Word{arity[Kind::int_]} << 40) | (Word{arity[Kind::ref]} << 24) |
         (Word{arity[Kind::float_]} << 8) | static_cast<Word>(result);
}

// What handlers share with their engine.
struct Thread {
  // For a call through an address: where the function starts, if the call has this shape.
  struct Entry {
    Word shape = 0;
    const Step* step = nullptr;
  };

  struct Class {
    Int vtable = 0;                    // 0 if the type is no class
    const std::byte* slots = nullptr;  // if it is declared
  };

  struct Resumption {
    const Step* step = nullptr;  // none if the run is over
    Word* frame = nullptr;
  };

  Cpu* cpu = nullptr;
  const Word* stack_limit = nullptr;  // a frame that starts below it has room
  std::vector<Entry> entries;         // by function
  std::vector<Class> classes;         // by type
  TypeRange declared_classes;
  Resumption resumption;
};

[[gnu::always_inline]] JITCODE_HANDLER inline void dispatch(JITCODE_STATE) {
  if constexpr (JITCODE_HAS_TAIL_CALLS) {
    JITCODE_TAIL return step->handler(JITCODE_STATE_AT(step));
  } else {
    thread.resumption = {step, frame};
    thread.cpu->fuel = fuel;
  }
}

// Runs any step by the plain semantics of its op. Every fast form falls back on this, before it
// has changed anything; so that is where traps, collections and limits are dealt with.
JITCODE_HANDLER void run_slowly(JITCODE_STATE);

}  // namespace jitcode::threaded
