// A handler's state while its forms are inlined, and the moves that all of them make.
#pragma once

#include <jitcode/interp/optimization.hpp>
#include <jitcode/interp/threaded/form.hpp>
#include <jitcode/interp/threaded/step.hpp>

namespace jitcode::threaded {

enum class Exit : std::uint8_t {
  next,
  moved,  // the step, and perhaps the frame, is another
  slow,
};

struct Run {
  const Step* step;
  Word* frame;
  Thread& thread;
  Int fuel;
  Word last_int;
  Word last_ref;
  Float last_float;

  template <Kind kKind>
  [[gnu::always_inline]] [[nodiscard]] Word input(const Form& form, std::size_t position) const {
    if (form.constant_at == position) return step->constant;
    if (!form.takes(in_accumulator(position))) return frame[step->inputs[position]];
    return kKind == Kind::int_ ? last_int : kKind == Kind::ref ? last_ref : to_word(last_float);
  }

  [[gnu::always_inline]] [[nodiscard]] Int int_input(const Form& form, std::size_t position) const {
    return from_word<Int>(input<Kind::int_>(form, position));
  }

  [[gnu::always_inline]] [[nodiscard]] Ref object(const Form& form) const {
    return from_word<Ref>(input<Kind::ref>(form, 0));
  }

  template <Kind kKind>
  [[gnu::always_inline]] Exit give(Word result) {
    if constexpr (kKind != Kind::void_) frame[step->result] = result;
    if constexpr (kKind == Kind::int_) last_int = result;
    if constexpr (kKind == Kind::ref) last_ref = result;
    if constexpr (kKind == Kind::float_) last_float = from_word<Float>(result);
    return Exit::next;
  }

  [[gnu::always_inline]] Exit give(Int result) { return give<Kind::int_>(to_word(result)); }
  [[gnu::always_inline]] Exit give(Ref result) { return give<Kind::ref>(to_word(result)); }

  [[gnu::always_inline]] Exit jump(const Step* target) {
    if (--fuel < 0) [[unlikely]]
      return Exit::slow;
    step = target;
    return Exit::moved;
  }

  // Near the limit on depth, the slow path takes a callee that has nothing inlined.
  [[gnu::always_inline]] Exit enter(const Step* entry) {
    Word* const callee = frame + step->size();
    const Int depth_left = FrameHeader::of(frame).depth_left - step->scale();
    if (callee >= thread.stack_limit || depth_left < kMaxInlineDepth || --fuel < 0) [[unlikely]]
      return Exit::slow;
    FrameHeader::of(callee) = {step, frame, depth_left};
    frame = callee;
    step = entry;
    return Exit::moved;
  }

  template <Kind kKind>
  [[gnu::always_inline]] Exit leave(Word result) {
    const FrameHeader& header = FrameHeader::of(frame);
    step = header.call;
    frame = header.caller;
    give<kKind>(result);
    ++step;
    return Exit::moved;
  }
};

}  // namespace jitcode::threaded
