// Threaded code, and the frames it runs in.
//
// Each node of a Routine becomes one Step, with its operands decoded. A step's handler runs it, and
// perhaps the few steps after it, and then jumps to the next handler. Since fusing changes only a
// handler, any step can be jumped to, or resumed at after a slow path.
#pragma once

#include <cstdint>
#include <vector>

#include <jitcode/interp/lowering/routine.hpp>
#include <jitcode/interp/threaded/tail_calls.hpp>

namespace jitcode::threaded {

struct Step;
struct Thread;

using Slot = std::uint16_t;

// These five stay in machine registers for the whole run.
using Handler = JITCODE_HANDLER void (*)(const Step* step, Word* frame, Thread& thread, Cpu& cpu,
                                         Int fuel);

// What only slow paths need to know about a step.
struct Site {
  Node node;                         // with slots in place of variables
  const Step* first_step = nullptr;  // of its routine
  Slot frame_size = 0;               // where a callee's frame starts
  Slot exception = 0;
  std::vector<Slot> roots;  // the refs that are needed after it, its result aside
  std::vector<const Step*> jump_table;
};

struct Step {
  Handler handler = nullptr;
  Slot result = 0;
  // The slots of its inputs. A field's offset, an object's size and a call's frame size take the
  // last, which those ops do not need; a new array's item size takes the one before it.
  std::array<Slot, 3> inputs{};
  Word constant = 0;  // in place of one input
  Word detail = 0;    // one of the three below
  const Site* site = nullptr;

  [[nodiscard]] Slot size() const { return inputs[2]; }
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
inline constexpr std::size_t kMaxFrameSlots = 4096;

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

  struct Resumption {
    const Step* step = nullptr;  // none if the run is over
    Word* frame = nullptr;
  };

  const Word* stack_limit = nullptr;  // a frame that starts below it has room
  std::vector<Entry> entries;         // by function
  Resumption resumption;
};

[[gnu::always_inline]] JITCODE_HANDLER inline void dispatch(const Step* step, Word* frame,
                                                            Thread& thread, Cpu& cpu, Int fuel) {
  if constexpr (JITCODE_HAS_TAIL_CALLS) {
    JITCODE_TAIL return step->handler(step, frame, thread, cpu, fuel);
  } else {
    thread.resumption = {step, frame};
    cpu.fuel = fuel;
  }
}

// Runs any step by the plain semantics of its op. Every fast form falls back on this, before it
// has changed anything; so that is where traps, collections and limits are dealt with.
JITCODE_HANDLER void run_slowly(const Step* step, Word* frame, Thread& thread, Cpu& cpu, Int fuel);

}  // namespace jitcode::threaded
