// One instruction of the compact bytecode.
#pragma once

#include <jitcode/interp/bytecode/bytecode_engine.hpp>
#include <jitcode/interp/semantics.hpp>

namespace jitcode {

// `cursor` is at the opcode. Returns false if the run is over.
template <Op kOp>
[[gnu::always_inline]] inline bool step(BytecodeEngine& engine, BytecodeCursor& cursor,
                                        Observer* observer = nullptr) {
  constexpr const OpInfo& kInfo = info(kOp);
  const std::uint8_t* const op = cursor.pc++;
  if constexpr (kOp == Op::live) {
    cursor.two_bytes();
    return true;
  } else if constexpr (kInfo.is_hint) {
    for (const Parameter& parameter : kInfo.parameters()) cursor.skip(parameter.role);
    return true;
  } else {
    Cpu& cpu = *cursor.cpu;
    Flow flow = execute<kOp>(cpu, cursor);
    if (observer != nullptr && flow.to == Flow::To::next && kInfo.result != Kind::void_) {
      observer->on_result(cpu, {kInfo.result, flow.value});
    }
    const bool must_collect = ShapeOf<kFunctionOf<kOp>>::kNeedsCpu && cpu.heap.collection_is_due();
    if (flow.to == Flow::To::next && !must_collect) [[likely]] {
      if constexpr (kInfo.result != Kind::void_)
        cursor.banks[kInfo.result][*cursor.pc++] = flow.value;
      if constexpr (kInfo.implicit_write) cursor.at(*kInfo.implicit_write) = flow.value;
      return true;
    }
    if (flow.to == Flow::To::label) flow = {Flow::To::offset, cursor.label_offset};
    if (flow.to == Flow::To::offset && cpu.fuel > 0) {
      --cpu.fuel;
      cursor.pc = cursor.code + flow.value;
      return true;
    }
    cursor = engine.follow(flow, op, cursor.pc);
    return cursor.pc != nullptr;
  }
}

}  // namespace jitcode
