// What a call does, up to the point where an engine has to push a frame.
#pragma once

#include <jitcode/runtime/natives/native.hpp>

namespace jitcode {

// Where control goes after an op.
struct Flow {
  enum class To : std::uint8_t {
    next,     // `value` is the op's result, if it has one
    label,    // the op's own
    offset,   // `value`, in this jitcode
    callee,   // `value` is a jitcode's number; its arguments are in the Cpu
    caller,   // `value` is returned
    handler,  // `value` is raised
    end,      // the Cpu has the fault
  };

  To to = To::next;
  Word value = 0;
};

// Calls the function at `address` with `cpu.arguments`, for a result of kind `wanted`. A native
// or a stub has run when this returns.
Flow call_function(Cpu& cpu, Int address, Kind wanted);

// Of a function whose native takes `cpu.arguments`, and gives what is wanted.
inline Flow call_native(Cpu& cpu, const Function& function, Kind wanted) {
  const Word result = function.native->run(cpu, wanted);
  if (cpu.on_native_return) cpu.on_native_return(function, {wanted, result});
  if (cpu.has_stopped()) return {Flow::To::end};
  if (cpu.native_exception.is_null()) return {Flow::To::next, result};
  return {Flow::To::handler, to_word(std::exchange(cpu.native_exception, {}))};
}

Int portal_of(Cpu& cpu, Int jitdriver);

// The first case that matches `cpu.arguments`, or null.
const StubCase* find_case(Cpu& cpu, const Stub& stub);

const StubCase::Outcome& next_outcome(const Cpu& cpu, const StubCase& stub_case);

// Collects after an op whose result is of kind `result`. The refs that `flow` carries are roots,
// beside those in the engine's frames. Returns false if the heap is over its limit.
bool collect_after(Cpu& cpu, Flow& flow, Kind result, ForwardRoots forward_frames);

}  // namespace jitcode
