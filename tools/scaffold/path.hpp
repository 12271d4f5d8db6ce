// What one run of the search did: where it went, which inputs it read, and what it would take to
// go another way.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <jitcode/tools/scaffold/code.hpp>
#include <jitcode/tools/scaffold/inputs.hpp>
#include <jitcode/tools/scaffold/terms.hpp>

namespace jitcode::scaffold {

struct Reading {
  InputId input = kNone;
  Word value = 0;
  Shape::Form form = Shape::Form::number;
  bool is_used = false;  // and not only copied about
};

// A turn that the run did not take.
struct Fork {
  StepId from = kNone;
  StepId to = kNone;               // none if an exception would leave the entry
  std::uint32_t conditions = 0;    // how many of the path's lead up to it
  std::uint32_t steps_before = 0;  // how many of its steps do
  Condition goal;
  Word route = 0;  // a hash of the turns up to and with this one
};

struct StubCall {
  std::string_view name;
  bool raises = false;
  InputId value = kNone;
  StepId step = kNone;
  bool hides_code = false;  // there is a native or jitcode of that name
};

struct Path {
  enum class End : std::uint8_t {
    finished,  // it returned or raised
    trapped,
    blocked,  // its last condition is one that the op needs, and does not hold
    lost,     // in a loop, or among inputs that contradict each other
    restart,  // an input turned out to have another shape
  };

  Choices choices;
  End end = End::finished;
  std::vector<StepId> steps;  // each once, as first reached
  std::vector<Reading> readings;
  std::vector<StubCall> calls;
  InputId way_round = kNone;  // if it ended at a call: whether to stub the callee

  std::vector<Term> terms;
  std::vector<Condition> conditions;
  std::vector<Fork> forks;
  std::vector<Word> routes;  // as in a Fork, of the turns that it took

  [[nodiscard]] bool traps() const { return end == End::trapped || end == End::blocked; }
};

// A value in the run, and how it follows from the inputs, if it does.
struct Tracked {
  Word bits = 0;
  TermId term = kNone;
};

// Writes a Path as the run goes. Like the Cpu, once the run has stopped it takes anything and
// does no harm.
class PathRecorder {
 public:
  explicit PathRecorder(Cpu& cpu) : cpu_(&cpu) {}

  void begin(Choices choices);
  Path& path() { return path_; }

  void stop(Path::End end);
  [[nodiscard]] bool has_stopped() const { return cpu_->has_stopped(); }

  TermId add(Term term) {
    path_.terms.push_back(term);
    return static_cast<TermId>(path_.terms.size() - 1);
  }

  // For an input that `value` is, and is not computed from; else null.
  [[nodiscard]] Reading* reading_of(Tracked value);
  [[nodiscard]] bool is_pointer(Tracked value);

  // An arithmetic op. Of a pointer, the term knows only whether it is NULL or equal to another.
  Tracked compute(Op op, std::span<const Tracked> operands);
  Tracked compute(Op op, Tracked a, Tracked b) { return compute(op, std::array{a, b}); }

  // The op at hand cannot do without this. If no input has a say in it, the op is left to trap.
  void require(Tracked truth);
  void require_range(Tracked start, Tracked count, Tracked length);

  // At a fork: first each way that is not taken, and then the one that is, with all that it needs.
  void offer(StepId from, StepId to, Condition goal);
  void take(StepId from, StepId to, std::span<const Condition> conditions);
  void branch(StepId from, Tracked truth, StepId if_true, StepId if_false);

 private:
  [[nodiscard]] Word route_to(StepId from, StepId to) const;

  Cpu* cpu_;
  Path path_;
};

}  // namespace jitcode::scaffold
