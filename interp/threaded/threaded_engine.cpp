// The default engine: lowers each jitcode when it is first called, and has the slow path that all
// handlers share.
#include <algorithm>

#include <absl/container/flat_hash_map.h>

#include <jitcode/interp/engine.hpp>
#include <jitcode/interp/lowering/passes.hpp>
#include <jitcode/interp/threaded/emit.hpp>
#include <jitcode/interp/threaded/execute_node.hpp>

namespace jitcode::threaded {
namespace {

JITCODE_HANDLER void link_callee(const Step* step, Word* frame, Thread& thread, Cpu& cpu, Int fuel);
JITCODE_HANDLER void finish_run(const Step* step, Word* frame, Thread& thread, Cpu& cpu, Int fuel);

constexpr Step kUnlinked = {.handler = link_callee};

// The entry is called from here, by a frame with one slot for the result.
constexpr std::array<Step, 2> kHost = {{{}, {.handler = finish_run}}};
constexpr std::size_t kEntryFrame = 1 + kHeaderSlots;

class ThreadedEngine final : public Engine, public Thread {
 public:
  ThreadedEngine(Cpu& cpu, const EngineOptions& options)
      : cpu_(&cpu), max_depth_(options.max_depth), origin_(cpu.heap) {
    entries.resize(cpu.program.functions.size());
    move_stack(2 * kMaxFrameSlots, nullptr);
  }

  Flow run(std::uint32_t jitcode, std::optional<std::uint32_t> start) override {
    stopped_at_ = {};
    resumption = enter(entry_of(jitcode, cpu_->arguments.arity(), start),
                       {kHost.data(), stack_.get(), Int{max_depth_} - 1}, &stack_[kEntryFrame]);
    while (resumption.step != nullptr) {
      const Resumption next = std::exchange(resumption, {});
      next.step->handler(next.step, next.frame, *this, *cpu_, cpu_->fuel);
    }
    return outcome_;
  }

  [[nodiscard]] std::vector<Position> backtrace() const override {
    std::vector<Position> positions;
    for (Resumption at = stopped_at_; is_jitcode(at); at = caller_of(at))
      positions.push_back(at.step->site->node.position);
    return positions;
  }

  [[nodiscard]] Position origin() const override { return origin_.position(); }

  Resumption execute(Resumption at) {
    const Site& site = *at.step->site;
    Flow flow = execute_node(*cpu_, site.node, at.frame);
    if (flow.to == Flow::To::end) return finish(flow, at);
    if (cpu_->heap.collection_is_due() && !collect(flow, at)) return stop(Trap::heap, at);
    if (flow.to != Flow::To::next && flow.to != Flow::To::caller && --cpu_->fuel < 0)
      return stop(Trap::fuel, at);

    switch (flow.to) {
      case Flow::To::label: return {site.first_step + site.node.target, at.frame};
      case Flow::To::offset: return {site.first_step + flow.value, at.frame};
      case Flow::To::callee: return call(static_cast<std::uint32_t>(flow.value), at);
      case Flow::To::handler: return unwind(flow, at);
      case Flow::To::caller: at = caller_of(at); [[fallthrough]];
      default: at.frame[at.step->result] = flow.value; return {at.step + 1, at.frame};
    }
  }

  const Step* entry_of(std::uint32_t jitcode, const Arity& parameters,
                       std::optional<std::uint32_t> start = {}) {
    Code& code = lowered_[{jitcode, start.value_or(kNone), call_shape(parameters, Kind::void_)}];
    if (code.steps.empty()) {
      Routine routine = translate(*cpu_, jitcode, parameters, start);
      for (const Pass& pass : kPasses) pass.run(cpu_->program, routine);
      code = emit(std::move(routine), kUnlinked);
    }
    return code.steps.data();
  }

  Resumption finish(Flow outcome, Resumption at) {
    outcome_ = outcome;
    stopped_at_ = at;
    return {};
  }

 private:
  static bool is_jitcode(Resumption at) { return at.step != nullptr && at.step != kHost.data(); }
  static Resumption caller_of(Resumption at) {
    return {FrameHeader::of(at.frame).call, FrameHeader::of(at.frame).caller};
  }

  Resumption stop(Trap limit, Resumption at) {
    cpu_->stop_at_limit(limit);
    return finish({Flow::To::end}, at);
  }

  Resumption enter(const Step* entry, FrameHeader header, Word* frame) {
    const Arguments& arguments = cpu_->arguments;
    FrameHeader::of(frame) = header;
    Word* slot = frame;
    for (const Kind kind : kValueKinds) {
      for (std::size_t index = 0; index < arguments.arity()[kind]; ++index)
        *slot++ = arguments.at(kind, index);
    }
    return {entry, frame};
  }

  Resumption call(std::uint32_t jitcode, Resumption at) {
    const Site& site = *at.step->site;
    const Int depth_left = FrameHeader::of(at.frame).depth_left;
    if (depth_left == 0) return stop(Trap::depth, at);
    if (at.frame + site.frame_size >= stack_limit) {
      if (stack_slots_ * sizeof(Word) >= limits::kStackBytes) return stop(Trap::depth, at);
      at.frame = move_stack(2 * stack_slots_, at.frame);
    }
    const Resumption callee =
        enter(entry_of(jitcode, cpu_->arguments.arity()), {at.step, at.frame, depth_left - 1},
              at.frame + site.frame_size);
    if (site.node.callee == Callee::computed) {
      const Function* const function =
          cpu_->program.function_at(from_word<Int>(at.frame[at.step->inputs[0]]));
      if (function->stub == kNone) {
        entries[static_cast<std::size_t>(function - cpu_->program.functions.data())] = {
            at.step->constant, callee.step};
      }
    }
    return callee;
  }

  // The frames stay until a handler is found, for the backtrace if there is none.
  Resumption unwind(Flow raised, Resumption from) {
    origin_.note(from_word<Ref>(raised.value), from.step->site->node.position,
                 from.step->site->node.op);
    for (Resumption at = from; is_jitcode(at); at = caller_of(at)) {
      const Site& site = *at.step->site;
      if (site.node.handler == kNone) continue;
      at.frame[site.exception] = raised.value;
      return {site.first_step + site.node.handler, at.frame};
    }
    return finish(raised, from);
  }

  bool collect(Flow& flow, Resumption from) {
    return collect_after(*cpu_, flow, info(from.step->site->node.op).result, [&](Forward forward) {
      for (Resumption at = from; is_jitcode(at); at = caller_of(at)) {
        for (const Slot root : at.step->site->roots) forward_word(forward, at.frame[root]);
      }
    });
  }

  // Returns where `frame`, the innermost, is now.
  Word* move_stack(std::size_t slots, Word* frame) {
    auto moved = std::make_unique_for_overwrite<Word[]>(slots);  // NOLINT(*-c-arrays)
    if (frame != nullptr) {
      const auto relocate = [&](Word* old) { return moved.get() + (old - stack_.get()); };
      std::memcpy(moved.get(), stack_.get(), stack_slots_ * sizeof(Word));
      frame = relocate(frame);
      for (Word* inner = frame; inner != moved.get();) {
        inner = FrameHeader::of(inner).caller = relocate(FrameHeader::of(inner).caller);
      }
    }
    stack_ = std::move(moved);
    stack_slots_ = slots;
    stack_limit = &stack_[slots - kMaxFrameSlots];
    return frame;
  }

  Cpu* cpu_;
  std::uint32_t max_depth_;
  std::unique_ptr<Word[]> stack_;  // NOLINT(*-c-arrays): its pages stay untouched until used
  std::size_t stack_slots_ = 0;
  // By jitcode, start and arguments, since extra ones move the others' slots.
  absl::flat_hash_map<std::tuple<std::uint32_t, std::uint32_t, Word>, Code> lowered_;
  Flow outcome_;
  Resumption stopped_at_;
  RaiseOrigin origin_;
};

// Where a direct call lands the first time, with the callee's frame already made.
void link_callee(const Step* /*step*/, Word* frame, Thread& thread, Cpu& cpu, Int fuel) {
  auto& call =
      const_cast<Step&>(*FrameHeader::of(frame).call);  // NOLINT(*-const-cast): the engine owns it
  call.detail = to_word(static_cast<ThreadedEngine&>(thread).entry_of(
      call.site->node.callee_jitcode, call.site->node.arguments()));
  JITCODE_TAIL return dispatch(call.target(), frame, thread, cpu, fuel);
}

void finish_run(const Step* /*step*/, Word* frame, Thread& thread, Cpu& cpu, Int fuel) {
  cpu.fuel = fuel;
  static_cast<ThreadedEngine&>(thread).finish({Flow::To::caller, frame[0]}, {});
}

}  // namespace

void run_slowly(const Step* step, Word* frame, Thread& thread, Cpu& cpu, Int fuel) {
  cpu.fuel = fuel;
  const Thread::Resumption next = static_cast<ThreadedEngine&>(thread).execute({step, frame});
  if (next.step == nullptr) return;
  JITCODE_TAIL return dispatch(next.step, next.frame, thread, cpu, cpu.fuel);
}

}  // namespace jitcode::threaded

namespace jitcode {

std::unique_ptr<Engine> make_threaded_engine(Cpu& cpu, const EngineOptions& options) {
  return std::make_unique<threaded::ThreadedEngine>(cpu, options);
}

}  // namespace jitcode
