#include <jitcode/tools/fuzz/cross_check.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <jitcode/runtime/natives/native.hpp>
#include <jitcode/runtime/pattern.hpp>
#include <jitcode/tools/fuzz/fingerprint.hpp>
#include <jitcode/tools/report.hpp>

namespace jitcode::fuzz {
namespace {

using bridge::Comparison;
using bridge::Difference;
using bridge::Input;
using bridge::Recording;
using bridge::Verdict;

constexpr std::size_t kObjectsPerCall = 4;

struct Run {
  Word hash = 0;
  Outcome outcome;

  [[nodiscard]] bool hit_limit() const {
    return outcome.status == Outcome::Status::stopped && is_limit(outcome.fault.trap);
  }
};

Run run(Machine& machine, const Input& input, Fingerprint& fingerprint) {
  Cpu& cpu = machine.cpu();
  fingerprint.restart();
  cpu.on_stub_call = [&](const Function& function) {
    fingerprint.add(function.stub);
    fingerprint.add(cpu, bridge::arguments_of_call(cpu), kObjectsPerCall);
  };
  cpu.output = [&](std::string_view text) { fingerprint.add(std::hash<std::string_view>()(text)); };
  Recording recording;
  bridge::run_from_fresh_heap(machine, input, recording);
  fingerprint.add(recording.outcome);
  fingerprint.add(cpu, recording.roots, bridge::Snapshot::kWhole);
  fingerprint.add_raw_memory(cpu);
  return {fingerprint.hash(), std::move(recording.outcome)};
}

// Finds what makes a run's outcome a matter of chance.
class ChanceFinder final : public Observer {
 public:
  explicit ChanceFinder(const Bytecode& bytecode) : listings_(bytecode) {}

  void on_op(const Cpu& cpu, const FrameView& frame) override {
    const Instruction& instruction = listings_.at(frame.position);
    if (instruction.op != Op::float_add && instruction.op != Op::float_mul) return;
    const auto bits = [&](const Operand& operand) {
      return operand.form == Operand::Form::constant
                 ? to_word(cpu.program.bytecode.constants[operand.index].real)
                 : frame.registers[listings_[frame.position.jitcode].banks.position(operand.reg())];
    };
    if (bridge::is_left_to_chance(instruction.op, bits(instruction.operands[0]),
                                  bits(instruction.operands[1])))
      cause = "which of two NaNs a sum or product gives";
  }

  std::string_view cause;

 private:
  Listings listings_;
};

std::string_view chance_in(const std::shared_ptr<const Program>& program, MachineOptions options,
                           const Input& input) {
  ChanceFinder finder(program->bytecode);
  options.observer = &finder;
  Machine machine(program, options);
  machine.cpu().on_native_return = [&](const Function& function, Value /*result*/) {
    if (function.native->name == "llop.weakref_deref") finder.cause = "when a weakref dies";
  };
  Recording recording;
  bridge::run_from_fresh_heap(machine, input, recording);
  return finder.cause;
}

std::string frames_of(const Program& program, const Outcome& outcome) {
  const auto spell = [&](Position at) {
    return fmt::format("{}@{}", program.bytecode.jitcodes.at(at.jitcode).name, at.offset);
  };
  std::string text;
  for (const Position& frame : outcome.backtrace) text += spell(frame) + ' ';
  if (outcome.status == Outcome::Status::raised) text += "first raised at " + spell(outcome.origin);
  return text;
}

// Runs are deterministic, so both are made again, and this time recorded in full.
Difference explain(Machine& reference, Machine& other, const Input& input) {
  std::array<std::string, 2> outputs;
  reference.cpu().output = [&](std::string_view text) { outputs[0] += text; };
  other.cpu().output = [&](std::string_view text) { outputs[1] += text; };
  const Recording expected = bridge::record(reference, input, {});
  const Recording actual = bridge::record(other, input, {});
  Difference outcomes = {"the outcome", summarize(reference.cpu(), expected.outcome),
                         summarize(other.cpu(), actual.outcome)};
  if (outcomes.ours != outcomes.theirs) return outcomes;
  Difference frames = {"the backtrace", frames_of(reference.program(), expected.outcome),
                       frames_of(other.program(), actual.outcome)};
  if (frames.ours != frames.theirs) return frames;
  if (auto found = first_difference(reference.cpu(), expected, other.cpu(), actual)) return *found;
  if (outputs[0] != outputs[1]) return {"the output", outputs[0], outputs[1]};
  for (Machine* const side : {&reference, &other}) {
    for (const Int address : writable_blocks(side->cpu())) {
      Difference block = {fmt::format("the raw block at {:#x}", address),
                          bridge::raw_block_at(reference.cpu(), address).hex.value_or("freed"),
                          bridge::raw_block_at(other.cpu(), address).hex.value_or("freed")};
      if (block.ours != block.theirs) return block;
    }
  }
  return {"the bits of a NaN, a string's identity or hash, or what a stub was passed",
          outcomes.ours, outcomes.theirs};
}

}  // namespace

Comparison cross_check(const std::shared_ptr<const Program>& program, std::span<const Input> inputs,
                       const MachineOptions& limits, std::span<const Setting> settings,
                       Reach& reach) {
  OpCounter counter(reach);
  MachineOptions options = limits;
  options.heap.nursery_bytes = kRoomyNursery;
  options.observer = &counter;
  Machine reference(program, options);
  Fingerprint fingerprint;
  Comparison comparison;
  std::vector<std::pair<Input, Word>> expected;
  for (const Input& input : inputs) {
    const Run made = run(reference, input, fingerprint);
    ++reach.endings.at(static_cast<std::size_t>(made.outcome.status));
    if (made.hit_limit()) {
      comparison = {Verdict::left_out, made.outcome.fault.message};
    } else {
      expected.emplace_back(input, made.hash);
    }
  }
  for (const Setting& setting : settings) {
    Census census;
    MachineOptions other = setting.options(limits);
    other.census = &census;
    Machine machine(program, other);
    for (const auto& [input, hash] : expected) {
      if (run(machine, input, fingerprint).hash == hash) continue;
      if (const std::string_view cause = chance_in(program, options, input); !cause.empty()) {
        comparison = {Verdict::undefined, fmt::format("it may depend on {}", cause)};
        continue;
      }
      const Difference found = explain(reference, machine, input);
      return {Verdict::differed,
              fmt::format("{}: {} differs, with {}",
                          format_pattern(program->bytecode.declarations.tests[input.call].call),
                          found.subject, setting.as_flags()),
              side_by_side(bridge::Sides{"expected:", "actual:  "}, found.ours, found.theirs)};
    }
    reach.add(census);
  }
  return comparison;
}

}  // namespace jitcode::fuzz
