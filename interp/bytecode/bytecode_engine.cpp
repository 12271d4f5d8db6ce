#include <jitcode/interp/bytecode/bytecode_engine.hpp>

#include <algorithm>

namespace jitcode {

Flow BytecodeEngine::run(std::uint32_t jitcode, std::optional<std::uint32_t> start) {
  frames_.clear();
  BytecodeCursor cursor = push(jitcode);
  if (cursor.pc == nullptr) return outcome_;
  if (start) {
    cursor.pc += *start;
    cursor.at(kExceptionRegister) = cpu_->arguments.refs().back();
  }
  loop(cursor);
  return outcome_;
}

BytecodeCursor BytecodeEngine::follow(Flow flow, const std::uint8_t* op, const std::uint8_t* end) {
  Frame& frame = frames_.back();
  const std::uint8_t* const code = frame.code->code.data();
  frame.op = static_cast<std::uint32_t>(op - code);
  frame.end = static_cast<std::uint32_t>(end - code);
  if (flow.to == Flow::To::end) return finish(flow);
  if (cpu_->heap.collection_is_due() && !collect(flow)) return stop(Trap::heap);
  if (flow.to != Flow::To::next && flow.to != Flow::To::caller && !cpu_->burn(1))
    return finish({Flow::To::end});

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

Kind BytecodeEngine::result_kind(const Frame& frame) {
  return info(static_cast<Op>(frame.code->code[frame.op])).result;
}

BytecodeCursor BytecodeEngine::cursor_at(std::uint32_t offset) {
  const Frame& frame = frames_.back();
  const Jitcode& jitcode = *frame.code;
  BytecodeCursor cursor = {.pc = jitcode.code.data() + offset,
                           .code = jitcode.code.data(),
                           .jitcode = &jitcode,
                           .linked = &cpu_->program.jitcodes[frame.jitcode],
                           .cpu = cpu_};
  for (const Kind kind : kValueKinds)
    cursor.banks[kind] = &stack_[frame.base + jitcode.banks.start(kind)];
  return cursor;
}

BytecodeCursor BytecodeEngine::finish(Flow outcome) {
  outcome_ = outcome;
  return {};
}

BytecodeCursor BytecodeEngine::stop(Trap limit) {
  cpu_->stop_at_limit(limit);
  return finish({Flow::To::end});
}

// Registers start as zero, so the collector can take every ref register for a root.
BytecodeCursor BytecodeEngine::push(std::uint32_t jitcode) {
  const Jitcode& code = cpu_->program.bytecode.jitcodes[jitcode];
  const Banks& banks = code.banks;
  const std::uint32_t base =
      frames_.empty() ? 0 : frames_.back().base + frames_.back().code->banks.size();
  const std::size_t top = std::size_t{base} + banks.size();
  if (frames_.size() >= options_.max_depth || top * sizeof(Word) > limits::kStackBytes)
    return stop(Trap::depth);
  if (stack_.size() < top) stack_.resize(top);
  std::fill_n(&stack_[base], banks.size(), 0);
  for (const Kind kind : kValueKinds) {
    const std::span<const Word> arguments = cpu_->arguments.of(kind);
    for (std::size_t index = 0;
         index < std::min<std::size_t>(arguments.size(), banks.numbered()[kind]); ++index)
      stack_[base + banks.start(kind) + index] = arguments[index];
  }
  frames_.emplace_back() = {&code, jitcode, base};
  return cursor_at(0);
}

BytecodeCursor BytecodeEngine::resume(Word result) {
  BytecodeCursor cursor = cursor_at(frames_.back().end);
  if (const Kind kind = result_kind(frames_.back()); kind != Kind::void_)
    cursor.banks[kind][*cursor.pc++] = result;
  return cursor;
}

// The frames stay until a handler is found, for the backtrace if there is none.
BytecodeCursor BytecodeEngine::unwind(Ref exception) {
  for (std::size_t depth = frames_.size(); depth > 0; --depth) {
    const Frame& frame = frames_[depth - 1];
    const Jitcode& jitcode = *frame.code;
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

bool BytecodeEngine::collect(Flow& flow) {
  return collect_after(*cpu_, flow, result_kind(frames_.back()), [&](Forward forward) {
    for (const Frame& frame : frames_) {
      const Banks& banks = frame.code->banks;
      for (std::size_t position = banks.start(Kind::ref); position < banks.start(Kind::float_);
           ++position) {
        forward_word(forward, stack_[frame.base + position]);
      }
    }
  });
}

std::vector<Position> BytecodeEngine::backtrace() const {
  std::vector<Position> positions;
  positions.reserve(frames_.size());
  for (const Frame& frame : frames_) positions.push_back({frame.jitcode, frame.op});
  std::ranges::reverse(positions);
  return positions;
}

FrameView BytecodeEngine::view(std::uint32_t offset) const {
  const Frame& frame = frames_.back();
  return {
      {frame.jitcode, offset}, frames_.size() - 1, {&stack_[frame.base], frame.code->banks.size()}};
}

bool BytecodeEngine::tell_observer(BytecodeCursor& cursor) {
  const std::uint8_t* const op = cursor.pc;
  if (static_cast<Op>(*op) == Op::live) {
    options_.observer->on_live();
    return false;
  }
  const FrameView frame = view(static_cast<std::uint32_t>(op - cursor.code));
  options_.observer->on_op(*cpu_, frame);
  const std::optional<Flow> flow = options_.observer->stand_in(frame);
  if (!flow) return false;
  ++cursor.pc;
  for (const Parameter& parameter : info(static_cast<Op>(*op)).parameters())
    cursor.skip(parameter.role);
  cursor = follow(*flow, op, cursor.pc);
  return true;
}

}  // namespace jitcode
