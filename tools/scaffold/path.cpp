#include <jitcode/tools/scaffold/path.hpp>

#include <algorithm>

namespace jitcode::scaffold {

void PathRecorder::begin(Choices choices) {
  constexpr std::size_t kUsualCount = 64;
  path_ = {.choices = std::move(choices)};
  path_.terms.reserve(kUsualCount);
  path_.steps.reserve(kUsualCount);
  path_.readings.reserve(kUsualCount);
}

void PathRecorder::stop(Path::End end) {
  if (has_stopped()) return;
  path_.end = end;
  cpu_->stop(Trap::fuel, {});
}

Reading* PathRecorder::reading_of(Tracked value) {
  const std::uint32_t reading = value.term == kNone ? kNone : path_.terms[value.term].reading;
  return reading == kNone ? nullptr : &path_.readings[reading];
}

bool PathRecorder::is_pointer(Tracked value) {
  const Reading* const reading = reading_of(value);
  return reading != nullptr && reading->form != Shape::Form::number;
}

Tracked PathRecorder::compute(Op op, std::span<const Tracked> operands) {
  std::array<Word, 3> words{};
  std::ranges::transform(operands, words.begin(), &Tracked::bits);
  const Word result = evaluate(op, words);
  const bool tests_identity =
      op == Op::int_eq || op == Op::int_ne || op == Op::int_is_true || op == Op::int_is_zero;
  if (std::ranges::all_of(operands, [](Tracked operand) { return operand.term == kNone; }) ||
      (!tests_identity &&
       std::ranges::any_of(operands, [&](Tracked operand) { return is_pointer(operand); }))) {
    return {result};
  }
  Term term = {.form = Term::Form::operation, .op = op};
  for (std::size_t at = 0; at < operands.size(); ++at) {
    term.operands.at(at) =
        operands[at].term != kNone ? operands[at].term : add({.value = operands[at].bits});
    words.at(at) = path_.terms[term.operands.at(at)].value;
  }
  term.value = evaluate(op, words);
  return {result, term.value == result ? add(term) : kNone};
}

void PathRecorder::require(Tracked truth) {
  if (truth.term == kNone || has_stopped()) return;
  path_.conditions.push_back({truth.term, 1, true});
  if (truth.bits == 0) stop(Path::End::blocked);
}

void PathRecorder::require_range(Tracked start, Tracked count, Tracked length) {
  require(compute(Op::uint_le, start, length));
  require(compute(Op::uint_le, count, compute(Op::int_sub, length, start)));
}

Word PathRecorder::route_to(StepId from, StepId to) const {
  constexpr Word kGoldenRatio = 0x9E37'79B9'7F4A'7C15;
  const Word before = path_.routes.empty() ? 0 : path_.routes.back();
  return (std::rotl(before, 23) + (Word{from} << 32) + to + 1) * kGoldenRatio;
}

void PathRecorder::offer(StepId from, StepId to, Condition goal) {
  if (has_stopped()) return;
  path_.forks.push_back({from, to, static_cast<std::uint32_t>(path_.conditions.size()),
                         static_cast<std::uint32_t>(path_.steps.size()), goal, route_to(from, to)});
}

void PathRecorder::take(StepId from, StepId to, std::span<const Condition> conditions) {
  if (has_stopped()) return;
  path_.conditions.insert(path_.conditions.end(), conditions.begin(), conditions.end());
  path_.routes.push_back(route_to(from, to));
}

void PathRecorder::branch(StepId from, Tracked truth, StepId if_true, StepId if_false) {
  if (truth.term == kNone) return;
  const bool holds = truth.bits != 0;
  offer(from, holds ? if_false : if_true, {truth.term, holds ? 0U : 1U, true});
  take(from, holds ? if_true : if_false, std::array{Condition{truth.term, truth.bits, true}});
}

}  // namespace jitcode::scaffold
