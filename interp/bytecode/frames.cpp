#include <jitcode/interp/bytecode/frames.hpp>

#include <algorithm>

namespace jitcode {

BytecodeCursor BytecodeFrames::start(std::uint32_t jitcode) {
  frames_.clear();
  return push(jitcode);
}

BytecodeCursor BytecodeFrames::follow(Flow flow, const std::uint8_t* op, const std::uint8_t* end) {
  Frame& frame = frames_.back();
  const std::uint8_t* const code = code_of(frame).code.data();
  frame.op = static_cast<std::uint32_t>(op - code);
  frame.end = static_cast<std::uint32_t>(end - code);
  if (flow.to == Flow::To::end) return finish(flow);
  if (cpu_->heap.collection_is_due() && !collect(flow)) return stop(Trap::heap);
  if (flow.to != Flow::To::next && flow.to != Flow::To::caller && --cpu_->fuel < 0)
    return stop(Trap::fuel);

  switch (flow.to) {
    case Flow::To::next: return resume(flow.value);
    case Flow::To::callee: return push(static_cast<std::uint32_t>(flow.value));
    case Flow::To::handler:
      origin_.note(from_word<Ref>(flow.value), {frame.jitcode, frame.op}, static_cast<Op>(*op));
      return unwind(from_word<Ref>(flow.value));
    case Flow::To::caller:
      frames_.pop_back();
      return frames_.empty() ? finish(flow) : resume(flow.value);
    default: return cursor_at(static_cast<std::uint32_t>(flow.value));
  }
}

Kind BytecodeFrames::result_kind(const Frame& frame) const {
  return info(static_cast<Op>(code_of(frame).code[frame.op])).result;
}

BytecodeCursor BytecodeFrames::cursor_at(std::uint32_t offset) {
  const Frame& frame = frames_.back();
  const Jitcode& jitcode = code_of(frame);
  BytecodeCursor cursor = {.pc = jitcode.code.data() + offset,
                           .code = jitcode.code.data(),
                           .jitcode = &jitcode,
                           .linked = &cpu_->program.jitcodes[frame.jitcode],
                           .cpu = cpu_};
  for (const Kind kind : kValueKinds)
    cursor.banks[kind] = &stack_[frame.base + jitcode.banks.start(kind)];
  return cursor;
}

BytecodeCursor BytecodeFrames::finish(Flow outcome) {
  outcome_ = outcome;
  return {};
}

BytecodeCursor BytecodeFrames::stop(Trap limit) {
  cpu_->stop_at_limit(limit);
  return finish({Flow::To::end});
}

// Registers start as zero, so the collector can take every ref register for a root.
BytecodeCursor BytecodeFrames::push(std::uint32_t jitcode) {
  const Banks& banks = cpu_->program.bytecode.jitcodes[jitcode].banks;
  const std::uint32_t base =
      frames_.empty() ? 0 : frames_.back().base + code_of(frames_.back()).banks.size();
  const std::size_t top = std::size_t{base} + banks.size();
  if (frames_.size() >= options_.max_depth || top * sizeof(Word) > limits::kStackBytes)
    return stop(Trap::depth);
  if (stack_.size() < top) stack_.resize(top);
  std::fill_n(&stack_[base], banks.size(), 0);
  for (const Kind kind : kValueKinds) {
    const std::size_t count = std::min(cpu_->arguments.arity()[kind], banks.numbered()[kind]);
    for (std::size_t index = 0; index < count; ++index)
      stack_[base + banks.start(kind) + index] = cpu_->arguments.at(kind, index);
  }
  frames_.push_back({jitcode, base});
  return cursor_at(0);
}

BytecodeCursor BytecodeFrames::resume(Word result) {
  BytecodeCursor cursor = cursor_at(frames_.back().end);
  if (const Kind kind = result_kind(frames_.back()); kind != Kind::void_)
    cursor.banks[kind][*cursor.pc++] = result;
  return cursor;
}

// The frames stay until a handler is found, for the backtrace if there is none.
BytecodeCursor BytecodeFrames::unwind(Ref exception) {
  for (std::size_t depth = frames_.size(); depth > 0; --depth) {
    const Frame& frame = frames_[depth - 1];
    const Jitcode& jitcode = code_of(frame);
    const auto is_at = [&](std::size_t offset, Op op) {
      return offset < jitcode.code.size() && static_cast<Op>(jitcode.code[offset]) == op;
    };
    std::uint32_t next = frame.end + (result_kind(frame) == Kind::void_ ? 0 : 1);
    while (is_at(next, Op::live)) next += jitcode.live_size;
    if (!is_at(next, Op::catch_exception)) continue;

    frames_.resize(depth);
    if (options_.observer != nullptr) options_.observer->on_catch(*cpu_, view(next), exception);
    const BytecodeCursor cursor = cursor_at(read_two_bytes(&jitcode.code[next + 1]));
    cursor.at(kExceptionRegister) = to_word(exception);
    return cursor;
  }
  return finish({Flow::To::handler, to_word(exception)});
}

bool BytecodeFrames::collect(Flow& flow) {
  return collect_after(*cpu_, flow, result_kind(frames_.back()), [&](Forward forward) {
    for (const Frame& frame : frames_) {
      const Banks& banks = code_of(frame).banks;
      for (std::size_t position = banks.start(Kind::ref); position < banks.start(Kind::float_);
           ++position) {
        forward_word(forward, stack_[frame.base + position]);
      }
    }
  });
}

std::vector<Position> BytecodeFrames::backtrace() const {
  std::vector<Position> positions;
  positions.reserve(frames_.size());
  for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame)
    positions.push_back({frame->jitcode, frame->op});
  return positions;
}

FrameView BytecodeFrames::view(std::uint32_t offset) const {
  const Frame& frame = frames_.back();
  return {{frame.jitcode, offset},
          frames_.size() - 1,
          {&stack_[frame.base], code_of(frame).banks.size()}};
}

FrameView BytecodeFrames::view(const std::uint8_t* op) const {
  return view(static_cast<std::uint32_t>(op - code_of(frames_.back()).code.data()));
}

}  // namespace jitcode
