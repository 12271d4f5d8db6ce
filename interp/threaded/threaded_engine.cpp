// The default engine: lowers each jitcode when it is first called, and has the slow path that all
// handlers share.
#include <algorithm>

#include <jitcode/interp/engine.hpp>
#include <jitcode/interp/threaded/emit.hpp>
#include <jitcode/interp/threaded/execute_node.hpp>

namespace jitcode::threaded {
namespace {

JITCODE_HANDLER void link_callee(JITCODE_STATE);
JITCODE_HANDLER void finish_run(JITCODE_STATE);
JITCODE_HANDLER void count_dispatch(JITCODE_STATE);

// The entry is called from here, by a frame with one slot for the result.
const Site kNowhere;  // NOLINT(bugprone-throwing-static-initialization): it allocates nothing
constexpr std::array<Step, 2> kHost = {{{}, {.handler = finish_run, .site = &kNowhere}}};
constexpr std::size_t kEntryFrame = 1 + kHeaderSlots;

constexpr Step kUnlinked = {.handler = link_callee, .site = &kNowhere};

Word accumulated(Thread::Resumption at, Kind kind) {
  return at.frame[at.step->site->accumulated[kind]];
}

#define JITCODE_STATE_RESUMED(at, thread)                                             \
  (at).step, (at).frame, (thread), (thread).cpu->fuel, accumulated((at), Kind::int_), \
      accumulated((at), Kind::ref), from_word<Float>(accumulated((at), Kind::float_))

class ThreadedEngine final : public Engine, public Thread {
 public:
  ThreadedEngine(Cpu& machine, const EngineOptions& options)
      : census(options.census),
        lowerer_(machine, options.optimizations),
        max_depth_(options.max_depth),
        origin_(machine.heap) {
    cpu = &machine;
    const Program& program = cpu->program;
    lowered_.resize(program.jitcodes.size());
    entries.resize(program.functions.size());
    declared_classes = program.types[kObjectType].family;
    for (std::uint32_t id = 0; TypeId{id} < program.types.next_id(); ++id) {
      const Type& type = program.types[TypeId{id}];
      classes.push_back({type.vtable, declared_classes.contains(TypeId{id})
                                          ? vtable_bytes(program, type)
                                          : nullptr});
    }
    move_stack(2 * kMaxFrameSlots, nullptr);
  }

  Flow run(std::uint32_t jitcode, std::optional<std::uint32_t> start) override {
    stopped_at_ = {};
    Resumption next = enter(jitcode, start, {kHost.data(), stack_.get(), Int{max_depth_} - 1},
                            &stack_[kEntryFrame]);
    // Without tail calls, each handler comes back here.
    do {
      next.step->handler(JITCODE_STATE_RESUMED(next, *this));
      if constexpr (!JITCODE_HAS_TAIL_CALLS) next = std::exchange(resumption, {});
    } while (!JITCODE_HAS_TAIL_CALLS && next.step != nullptr);
    return outcome_;
  }

  [[nodiscard]] std::vector<Position> backtrace() const override {
    std::vector<Position> positions;
    for (Resumption at = stopped_at_; is_jitcode(at); at = caller_of(at)) {
      const Site& site = *at.step->site;
      positions.push_back(site.node.position);
      for (std::uint32_t call = site.node.inlined_at; call != kNone;) {
        positions.push_back(site.code->inlined_calls[call].position);
        call = site.code->inlined_calls[call].inlined_at;
      }
    }
    return positions;
  }

  [[nodiscard]] Position origin() const override { return origin_.position(); }

  Resumption execute(Resumption at) {
    const Site& site = *at.step->site;
    Flow flow = execute_node(*cpu, site.node, at.frame);
    if (flow.to == Flow::To::end) return finish(flow, at);
    if (cpu->heap.collection_is_due() && !collect(flow, at)) return stop(Trap::heap, at);
    if (flow.to != Flow::To::next && flow.to != Flow::To::caller && !cpu->burn(1))
      return finish({Flow::To::end}, at);
    // It may be old already, and the stores that follow count on needing no barrier.
    if (makes_struct(site.node)) cpu->heap.note_stores(from_word<Ref>(flow.value), 0, 1);

    switch (flow.to) {
      case Flow::To::label: return {&site.code->steps[site.node.target], at.frame};
      case Flow::To::offset: return {&site.code->steps[flow.value], at.frame};
      case Flow::To::callee: return call(static_cast<std::uint32_t>(flow.value), at);
      case Flow::To::handler: return unwind(flow, at);
      case Flow::To::caller: at = caller_of(at); [[fallthrough]];
      default: at.frame[at.step->result] = flow.value; return {at.step + 1, at.frame};
    }
  }

  // Inlined calls do not count their depth, so there are none where the limit is near.
  const Step* entry_of(std::uint32_t jitcode, const Arity& parameters, bool may_inline = true,
                       std::optional<std::uint32_t> start = {}) {
    const Variant variant = {call_shape(parameters, Kind::void_), start.value_or(kNone),
                             may_inline};
    for (const auto& [known, code] : lowered_[jitcode]) {
      if (known == variant) return code->steps.data();
    }
    return compile(jitcode, parameters, variant);
  }

  Resumption finish(Flow outcome, Resumption at) {
    outcome_ = outcome;
    stopped_at_ = at;
    return {};
  }

  Census* const census;

 private:
  struct Variant {
    Word shape;  // since extra arguments move the others' slots
    std::uint32_t start;
    bool may_inline;

    bool operator==(const Variant&) const = default;
  };

  static bool is_jitcode(Resumption at) { return at.step != nullptr && at.step != kHost.data(); }
  static Resumption caller_of(Resumption at) {
    return {FrameHeader::of(at.frame).call, FrameHeader::of(at.frame).caller};
  }

  [[gnu::noinline]] const Step* compile(std::uint32_t jitcode, Arity parameters, Variant variant) {
    const auto start = variant.start == kNone ? std::nullopt : std::optional(variant.start);
    Routine routine = lowerer_.lower(jitcode, parameters, start, variant.may_inline);
    const Choices choices = choose_forms(lowerer_, routine);
    std::unique_ptr<Code> code = emit(lowerer_, std::move(routine), choices, kUnlinked);
    if (census != nullptr) count_dispatches(choices, *code);
    return lowered_[jitcode].emplace_back(variant, std::move(code)).second->steps.data();
  }

  void count_dispatches(const Choices& choices, Code& code) const {
    std::vector<Census::Tally>& tallies = census->routines.emplace_back();
    for (Step& step : code.steps) {
      tallies.push_back(
          {choices.pieces[tallies.size()], std::exchange(step.handler, count_dispatch)});
    }
    code.tallies = tallies.data();
  }

  Resumption stop(Trap limit, Resumption at) {
    cpu->stop_at_limit(limit);
    return finish({Flow::To::end}, at);
  }

  Resumption enter(std::uint32_t jitcode, std::optional<std::uint32_t> start, FrameHeader header,
                   Word* frame) {
    const Arguments& arguments = cpu->arguments;
    FrameHeader::of(frame) = header;
    Word* slot = frame;
    for (const Kind kind : kValueKinds) {
      for (const Word argument : arguments.of(kind)) *slot++ = argument;
    }
    return {entry_of(jitcode, arguments.arity(), header.depth_left >= kMaxInlineDepth, start),
            frame};
  }

  Resumption call(std::uint32_t jitcode, Resumption at) {
    const Site& site = *at.step->site;
    const Int depth_left = FrameHeader::of(at.frame).depth_left - site.code->depth_of(site.node);
    if (depth_left < 0) return stop(Trap::depth, at);
    if (at.frame + site.code->frame_size >= stack_limit) {
      if (stack_slots_ * sizeof(Word) >= limits::kStackBytes) return stop(Trap::depth, at);
      at.frame = move_stack(2 * stack_slots_, at.frame);
    }
    const Resumption callee =
        enter(jitcode, {}, {at.step, at.frame, depth_left}, at.frame + site.code->frame_size);
    if (site.node.meaning == Meaning::computed_call && depth_left >= kMaxInlineDepth) {
      const Function* const function =
          cpu->program.function_at(from_word<Int>(at.frame[at.step->inputs[0]]));
      if (function->stub == kNone) {
        entries[static_cast<std::size_t>(function - cpu->program.functions.data())] = {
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
      at.frame[site.code->raised] = raised.value;
      return {&site.code->steps[site.node.handler], at.frame};
    }
    return finish(raised, from);
  }

  bool collect(Flow& flow, Resumption from) {
    return collect_after(*cpu, flow, info(from.step->site->node.op).result, [&](Forward forward) {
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

  Lowerer lowerer_;
  std::uint32_t max_depth_;
  std::unique_ptr<Word[]> stack_;  // NOLINT(*-c-arrays): its pages stay untouched until used
  std::size_t stack_slots_ = 0;
  std::vector<std::vector<std::pair<Variant, std::unique_ptr<Code>>>> lowered_;  // by jitcode
  Flow outcome_;
  Resumption stopped_at_;
  RaiseOrigin origin_;
};

ThreadedEngine& engine_of(Thread& thread) { return static_cast<ThreadedEngine&>(thread); }

// Where a direct call lands the first time, with the callee's frame already made.
void link_callee(JITCODE_STATE) {
  auto& call = const_cast<Step&>(*FrameHeader::of(frame).call);  // the engine owns it
  step = engine_of(thread).entry_of(call.site->node.callee, call.site->node.arguments());
  call.detail = to_word(step);
  JITCODE_TAIL return dispatch(JITCODE_STATE_AT(step));
}

void count_dispatch(JITCODE_STATE) {
  const Code& code = *step->site->code;
  Census::Tally& tally = code.tallies[step - code.steps.data()];
  engine_of(thread).census->count(tally);
  JITCODE_TAIL return tally.handler(JITCODE_STATE_AT(step));
}

void finish_run(const Step* /*step*/, Word* frame, Thread& thread, Int fuel, Word /*last_int*/,
                Word /*last_ref*/, Float /*last_float*/) {
  thread.cpu->fuel = fuel;
  engine_of(thread).finish({Flow::To::caller, frame[0]}, {});
}

}  // namespace

void run_slowly(const Step* step, Word* frame, Thread& thread, Int fuel, Word /*last_int*/,
                Word /*last_ref*/, Float /*last_float*/) {
  thread.cpu->fuel = fuel;
  const Thread::Resumption next = engine_of(thread).execute({step, frame});
  if (next.step == nullptr) return;
  JITCODE_TAIL return dispatch(JITCODE_STATE_RESUMED(next, thread));
}

}  // namespace jitcode::threaded

namespace jitcode {

std::unique_ptr<Engine> make_default_engine(Cpu& cpu, const EngineOptions& options) {
  return std::make_unique<threaded::ThreadedEngine>(cpu, options);
}

std::unique_ptr<Engine> make_threaded_engine(Cpu& cpu, const EngineOptions& options) {
  EngineOptions plain = options;
  plain.optimizations = Optimizations::none();
  return make_default_engine(cpu, plain);
}

}  // namespace jitcode
