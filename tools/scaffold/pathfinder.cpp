#include <jitcode/tools/scaffold/pathfinder.hpp>

#include <algorithm>

#include <jitcode/interp/machine.hpp>
#include <jitcode/tools/scaffold/memory_needs.hpp>

namespace jitcode::scaffold {
namespace {

using Form = Shape::Form;

// Past these a run is lost. A test should be short enough to read.
constexpr std::uint64_t kMostOps = 6000;
constexpr std::uint32_t kMostTurnsAtOneFork = 24;
constexpr std::uint32_t kMostCallsAtOneSite = 8;
constexpr std::uint32_t kMostFrames = 24;
constexpr int kMostRestarts = 400;

constexpr std::uint64_t kWorkPerRun = 20;

// The numbers of EffectInfo.extraeffect.
bool has_effect(std::string_view call_descr, std::string_view digits) {
  const std::size_t at = call_descr.find("EF=");
  return at != std::string_view::npos && digits.find(call_descr[at + 3]) != std::string_view::npos;
}
constexpr std::string_view kElidable = "034";
constexpr std::string_view kCannotRaise = "012";

bool passes_value_on(Op op) {
  return (op >= Op::int_copy && op <= Op::float_pop) || op == Op::virtual_ref ||
         op == Op::str_guard_value || op == Op::last_exc_value;
}

}  // namespace

// Keeps a term for each register. It stands in for the ops whose outcome is an input: a stubbed
// call, and a question about a class. The engine runs all others.
class Pathfinder::Follower final : public Observer {
 public:
  Follower(const std::shared_ptr<Program>& program, const Code& code, Inputs& inputs,
           std::set<std::string> stubbed)
      : program_(program.get()),
        code_(&code),
        inputs_(&inputs),
        stubbed_(std::move(stubbed)),
        machine_(program, options()),
        cpu_(&machine_.cpu()),
        recorder_(*cpu_),
        world_(code, inputs, *cpu_, recorder_),
        visits_(code.steps().size()) {}

  Path run(const Choices& choices, const Choices& fixed) {
    machine_.reset();
    recorder_.begin(choices);
    world_.begin(fixed);
    frames_.clear();
    elided_.clear();
    collections_ = cpu_->heap.counts().minor_collections;
    ops_ = 0;

    const Outcome outcome = machine_.call(code_->entry(), make_arguments());
    Path path = std::move(recorder_.path());
    if (outcome.status == Outcome::Status::stopped && path.end == Path::End::finished)
      path.end = outcome.fault.trap < Trap::fuel ? Path::End::trapped : Path::End::lost;
    for (const StepId step : path.steps) visits_[step] = 0;
    work += kWorkPerRun + ops_ + path.readings.size();
    return path;
  }

  void on_op(const Cpu& /*cpu*/, const FrameView& /*frame*/) override {}

  std::optional<Flow> stand_in(const FrameView& frame) override {
    if (frame.depth == frames_.size()) enter(frame);
    visit(frame.position);
    if (++ops_ > kMostOps || cpu_->heap.counts().minor_collections != collections_)
      recorder_.stop(Path::End::lost);
    std::optional<Flow> flow;
    if (!info(step().op).is_hint && !cpu_->has_stopped()) flow = follow(frame);
    return cpu_->has_stopped() ? Flow{Flow::To::end} : flow;
  }

  void on_result(const Cpu& /*cpu*/, Value result) override {
    if (info(step().op).has(Role::size)) {
      world_.add_struct(result.bits, step());
      if (step().descrs.size() > 1) add_list({result.bits});
    } else if (prediction_.length != kNone) {
      world_.add_sequence(result.bits, prediction_.length);
    }
  }

  void on_catch(const Cpu& /*cpu*/, const FrameView& frame, Ref /*exception*/) override {
    frames_.resize(frame.depth + 1);
    visit(frame.position);
    term_in(code_->listing(frame.position.jitcode).banks.position(kExceptionRegister)) = thrown_;
  }

  std::uint64_t work = 0;

 private:
  struct Frame {
    std::size_t base = 0;  // in `terms_`
    std::size_t size = 0;
    StepId step = kNone;
  };

  MachineOptions options() {
    MachineOptions options;
    options.observer = this;
    options.heap.max_bytes = std::size_t{8} << 20;
    return options;
  }

  [[nodiscard]] StepId here() const { return frames_.back().step; }
  [[nodiscard]] const Step& step() const { return (*code_)[here()]; }
  TermId& term_in(std::uint32_t position) { return terms_[frames_.back().base + position]; }

  std::vector<Value> make_arguments() {
    const Listing& entry = code_->listing(code_->entry());
    const Arity arity = entry.parameters.value_or(entry.signature.needs);
    std::vector<Value> arguments;
    passed_ = {};
    for (const Kind kind : kValueKinds) {
      for (std::uint32_t index = 0; index < arity[kind]; ++index) {
        const Tracked argument = world_.read({Source::argument, kind, kNone, index});
        arguments.push_back({kind, argument.bits});
        passed_[kind].push_back(argument.term);
      }
    }
    return arguments;
  }

  void enter(const FrameView& frame) {
    const std::size_t base = frames_.empty() ? 0 : frames_.back().base + frames_.back().size;
    frames_.push_back({base, frame.registers.size()});
    terms_.resize(base);
    terms_.resize(base + frame.registers.size(), kNone);
    const Banks& banks = code_->listing(frame.position.jitcode).banks;
    for (const Kind kind : kValueKinds) {
      const std::size_t count = std::min<std::size_t>(passed_[kind].size(), banks.numbered()[kind]);
      std::copy_n(passed_[kind].begin(), count, &term_in(banks.start(kind)));
    }
  }

  void visit(Position position) {
    frames_.back().step = code_->at(position);
    recorder_.path().way_round = kNone;
    if (visits_[here()]++ == 0) recorder_.path().steps.push_back(here());
  }

  Tracked fetch(const Step::Value& value, const FrameView& frame) {
    if (value.position != kNone) {
      const Tracked held = {frame.registers[value.position], term_in(value.position)};
      // A prediction may have been wrong.
      const bool is_stale = held.term != kNone && !recorder_.is_pointer(held) &&
                            recorder_.path().terms[held.term].value != held.bits;
      return is_stale ? Tracked{held.bits} : held;
    }
    Datum& bound = program_->jitcodes[frame.position.jitcode].constants[value.constant];
    if (value.unknown == kNone) return {cpu_->evaluate(bound)};
    const Tracked constant = world_.read_constant(value.unknown);
    bound = {value.kind, Datum::Form::word, constant.bits};
    return constant;
  }

  std::optional<Flow> follow(const FrameView& frame) {
    prediction_ = {};
    std::optional<Flow> flow = check_class(frame);
    if (!flow) {
      values_.clear();
      for (const Step::Value& value : step().values) values_.push_back(fetch(value, frame));
      if (passes_value_on(step().op)) {
        prediction_.result = values_[0].term;
      } else {
        for (const Tracked value : values_) use(value);
        if (info(step().op).returns) return leave();
        flow = follow_op();
      }
    }
    if (step().result != kNone && (!flow || flow->to == Flow::To::next))
      term_in(step().result) = prediction_.result;
    return flow;
  }

  void use(Tracked value) {
    if (Reading* const reading = recorder_.reading_of(value)) reading->is_used = true;
  }

  Flow give(Tracked result) {
    prediction_.result = result.term;
    return {Flow::To::next, result.bits};
  }

  std::optional<Flow> leave() {
    const Tracked result = values_.empty() ? Tracked{} : values_[0];
    if (frames_.size() == 1) {
      world_.examine(result);
    } else {
      frames_.pop_back();
      if (step().result != kNone) term_in(step().result) = result.term;
    }
    return std::nullopt;
  }

  std::optional<Flow> follow_op() {
    const Step& op = step();
    if (op.formula) return compute(*op.formula);
    if (info(op.op).calls) return call();
    if (info(op.op).has(Role::raw_field) && op.descr<FieldDescr>(0).is_slot) return read_slot();
    switch (op.op) {
      case Op::switch_: choose_case(); break;
      case Op::assert_not_none:
        recorder_.require(recorder_.compute(Op::int_is_true, values_));
        break;
      case Op::raise:
      case Op::reraise:
        world_.class_of(values_[0]);
        thrown_ = values_[0].term;
        break;
      case Op::guard_class:
      case Op::last_exception:
        if (const Tracked of_class = world_.class_of(values_[0]); of_class.bits != 0)
          return give(of_class);
        break;
      default: prediction_ = prepare_access(op, values_, *program_, world_, recorder_);
    }
    return std::nullopt;
  }

  void branch(Tracked truth, StepId if_true, StepId if_false) {
    if (truth.term != kNone && visits_[here()] > kMostTurnsAtOneFork)
      recorder_.stop(Path::End::lost);
    recorder_.branch(here(), truth, if_true, if_false);
  }

  std::optional<Flow> compute(Op formula) {
    if (formula == Op::int_lshift || formula == Op::int_rshift || formula == Op::uint_rshift)
      recorder_.require(recorder_.compute(Op::uint_lt, values_[1], {64}));
    if (formula == Op::int_floordiv || formula == Op::int_mod || formula == Op::uint_floordiv)
      recorder_.require(recorder_.compute(Op::int_is_true, std::span(values_).subspan(1)));
    for (std::size_t at = 0; at < values_.size(); ++at) {
      if (!recorder_.is_pointer(values_[at])) continue;
      world_.examine(values_[at]);
      const bool is_compared = formula == Op::int_eq || formula == Op::int_ne;
      if (is_compared && step().values[at].kind == Kind::int_ &&
          !recorder_.is_pointer(values_[1 - at])) {
        world_.need_address(values_[1 - at], recorder_.reading_of(values_[at])->form);
      }
    }
    // Made-up classes are unrelated, so one is in the range of another only if they are the same.
    const bool is_subclass_test = formula == Op::int_between && recorder_.is_pointer(values_[0]) &&
                                  recorder_.is_pointer(values_[1]);
    const Tracked result = is_subclass_test ? recorder_.compute(Op::int_eq, values_[0], values_[1])
                                            : recorder_.compute(formula, values_);
    prediction_.result = result.term;
    if (step().label == kNone) return std::nullopt;
    branch(result, step().next, step().label);
    if (step().result == kNone) return std::nullopt;
    const Op wrapping = formula == Op::int_add_jump_if_ovf   ? Op::int_add
                        : formula == Op::int_sub_jump_if_ovf ? Op::int_sub
                                                             : Op::int_mul;
    prediction_.result =
        result.bits != 0 ? recorder_.compute(wrapping, values_).term : term_in(step().result);
    return std::nullopt;
  }

  void choose_case() {
    const Tracked key = values_[0];
    if (key.term == kNone || recorder_.is_pointer(key)) return;
    if (visits_[here()] > kMostTurnsAtOneFork) recorder_.stop(Path::End::lost);
    const std::vector<Step::Case>& cases = step().cases;
    const auto hit = std::ranges::find(cases, from_word<Int>(key.bits), &Step::Case::key);
    std::vector<Condition> misses;
    for (const Step::Case& item : cases) {
      const Condition is_key = {key.term, to_word(item.key), true};
      if (is_key.value != key.bits) recorder_.offer(here(), item.target, is_key);
      if (hit == cases.end()) misses.push_back({key.term, is_key.value, false});
    }
    if (hit == cases.end()) return recorder_.take(here(), step().next, misses);
    if (is_counted((*code_)[step().next])) {
      Int other = 0;
      while (std::ranges::count(cases, other, &Step::Case::key) > 0) ++other;
      recorder_.offer(here(), step().next, {key.term, to_word(other), true});
    }
    recorder_.take(here(), hit->target, std::array{Condition{key.term, key.bits, true}});
  }

  // `isinstance` and `except`. Their constants stand for classes that only the scenario declares.
  std::optional<Flow> check_class(const FrameView& frame) {
    const Step& op = step();
    const bool is_except = op.op == Op::goto_if_exception_mismatch;
    if (!is_except && (op.op != Op::int_between || op.values[2].unknown == kNone))
      return std::nullopt;
    const Step::Value& bound = op.values[is_except ? 1 : 0];
    const Tracked subject = fetch(op.values[is_except ? 0 : 1], frame);
    use(subject);
    const Tracked of_class = is_except ? world_.class_of(subject) : subject;
    const InputId identity = inputs_->with_identity(of_class.bits);
    if (identity == kNone || bound.unknown == kNone) return std::nullopt;
    const Tracked is_a = world_.read(
        {.source = Source::is_a, .parent = identity, .key = world_.constant(bound.unknown)});
    if (!is_except) return give(is_a);
    branch(is_a, op.next, op.label);
    return is_a.bits != 0 ? Flow{} : Flow{Flow::To::offset, (*code_)[op.label].position.offset};
  }

  std::optional<Flow> read_slot() {
    const bool is_known = world_.need_address(values_[0], Form::vtable);
    const InputId of_class = inputs_->with_identity(values_[0].bits);
    if (!is_known || of_class == kNone || step().result == kNone) return std::nullopt;
    const Member& member = code_->members()[step().descrs[0].member];
    if (member.owner != kNone || member.name == "name" || member.name == "instantiate")
      return give(world_.slot(of_class, step().descrs[0].member));
    world_.note(of_class, Trait::has_vtable);
    return give(member.name == "subclassrange_min" ? values_[0] : Tracked{values_[0].bits + 1});
  }

  void add_list(Tracked list) {
    const Tracked count = step().op == Op::newlist_hint ? Tracked{} : values_[0];
    world_.store(world_.field(list, step().descrs[1]), count);
    world_.add_sequence(world_.load(world_.field(list, step().descrs[2])).bits, values_[0].term);
  }

  std::optional<Flow> call() {
    const Step& op = step();
    const std::uint32_t operand = function_operand(op.op);
    if (operand == 1 && (values_[0].bits != 0) == (op.result != kNone)) {
      prediction_.result = values_[0].term;
      return std::nullopt;
    }
    if (const std::optional<Int> jitdriver = jitdriver_of(program_->bytecode, *op.instruction))
      return call_stub(*portals_.insert("portal_" + std::to_string(*jitdriver)).first);
    if (operand == kNone && op.descrs.empty()) return std::nullopt;
    if (operand != kNone && !world_.need_address(values_[operand], Form::function))
      return std::nullopt;

    const Word address =
        operand == kNone ? to_word(op.descr<JitCodeDescr>(0).function) : values_[operand].bits;
    if (const InputId identity = inputs_->with_identity(address); identity != kNone)
      return call_stub(name_of_function(*code_, (*inputs_)[identity]));
    const Function* const function = program_->function_at(from_word<Int>(address));
    if (function == nullptr) return std::nullopt;
    const bool is_native = function->native != nullptr && function->candidates.empty();
    if (!is_native && !is_real(*function)) return call_stub(function->name);
    const Input way = {.source = Source::is_stubbed,
                       .key = static_cast<std::uint32_t>(function - program_->functions.data())};
    if (world_.read(way).bits != 0) return call_stub(function->name, true);
    recorder_.path().way_round = inputs_->find_or_add(way);
    if (is_native) {
      call_native(*function->native);
    } else {
      call_jitcode();
    }
    return std::nullopt;
  }

  void call_jitcode() {
    const Step& op = step();
    if (frames_.size() == kMostFrames) recorder_.stop(Path::End::lost);
    passed_ = {};
    for (std::size_t at = op.first_listed; at < values_.size(); ++at)
      passed_[op.values[at].kind].push_back(values_[at].term);
    prediction_.result = op.result == kNone ? kNone : term_in(op.result);
  }

  // A dump that calls its own name may as well mean a namesake.
  [[nodiscard]] bool is_real(const Function& function) const {
    return function.jitcode != kNone && !stubbed_.contains(function.name) &&
           (function.jitcode != code_->entry() ||
            !code_->listing(function.jitcode).is_named_by_file());
  }

  void call_native(const Native& native) {
    const std::optional<Prediction> prediction =
        native.arity != arguments_of(*step().instruction)
            ? std::nullopt
            : prepare_native(native, std::span(values_).subspan(step().first_listed), *program_,
                             world_, recorder_);
    prediction_ = prediction.value_or(Prediction{});
    // A stub takes all of a test's calls, the earlier ones too.
    if (!prediction) {
      recorder_.path().choices[recorder_.path().way_round] = 1;
      recorder_.stop(Path::End::restart);
    }
  }

  Flow call_stub(std::string_view name, bool hides_code = false) {
    const Step& op = step();
    if (visits_[here()] > kMostCallsAtOneSite) recorder_.stop(Path::End::lost);
    const std::string_view descr = info(op.op).has(Role::call)
                                       ? program_->bytecode.descrs.text(op.descrs[0].pooled)
                                       : std::string_view();
    Input way = {.source = Source::raises, .key = here(), .index = visits_[here()] - 1};
    if (has_effect(descr, kElidable)) {
      std::vector<Word> arguments = {static_cast<Word>(info(op.op).result)};
      for (const Tracked value : std::span(values_).subspan(op.first_listed))
        arguments.push_back(value.bits);
      way = elided_.try_emplace(std::pair(name, std::move(arguments)), way).first->second;
    }

    Tracked raises;
    if (op.handler != kNone || !has_effect(descr, kCannotRaise)) raises = world_.read(way);
    recorder_.branch(here(), raises, nearest_handler(), op.next);
    way.source = raises.bits != 0 ? Source::exception : Source::result;
    way.kind = raises.bits != 0 ? Kind::ref : info(op.op).result;
    const Tracked value = way.kind == Kind::void_ ? Tracked{} : world_.read(way);
    const InputId input = value.term == kNone ? kNone : recorder_.reading_of(value)->input;
    recorder_.path().calls.push_back({name, raises.bits != 0, input, here(), hides_code});
    if (raises.bits == 0) return give(value);
    use(value);
    world_.class_of(value);
    thrown_ = value.term;
    return {Flow::To::handler, value.bits};
  }

  [[nodiscard]] StepId nearest_handler() const {
    for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
      if ((*code_)[frame->step].handler != kNone) return (*code_)[frame->step].handler;
    }
    return kNone;
  }

  Program* program_;
  const Code* code_;
  Inputs* inputs_;
  std::set<std::string> stubbed_;
  std::set<std::string> portals_;
  Machine machine_;
  Cpu* cpu_;
  PathRecorder recorder_;
  World world_;

  // Of the run at hand.
  std::vector<Frame> frames_;
  std::vector<TermId> terms_;
  std::vector<std::uint32_t> visits_;  // by step
  std::uint64_t ops_ = 0;
  std::uint64_t collections_ = 0;
  PerKind<boost::container::small_vector<TermId, 8>> passed_;  // to the frame that is next
  TermId thrown_ = kNone;
  // The first call of a function that gives the same for the same arguments.
  absl::flat_hash_map<std::pair<std::string_view, std::vector<Word>>, Input> elided_;

  // Of the op at hand.
  std::vector<Tracked> values_;
  Prediction prediction_;
};

Pathfinder::Pathfinder(const std::shared_ptr<Program>& program, const Code& code, Inputs& inputs,
                       std::set<std::string> stubbed)
    : follower_(std::make_unique<Follower>(program, code, inputs, std::move(stubbed))) {}

Pathfinder::~Pathfinder() = default;

Path Pathfinder::run(const Choices& choices, const Choices& fixed) {
  Path path = follower_->run(choices, fixed);
  for (int restarts = 0; path.end == Path::End::restart && restarts < kMostRestarts; ++restarts)
    path = follower_->run(path.choices, fixed);
  return path;
}

std::uint64_t Pathfinder::work() const { return follower_->work; }

}  // namespace jitcode::scaffold
