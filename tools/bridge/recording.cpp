#include <jitcode/tools/bridge/recording.hpp>

#include <algorithm>
#include <deque>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include <jitcode/tools/bridge/module_data.hpp>

namespace jitcode::bridge {
namespace {

Answer answer_of_stub(Cpu& cpu, const Function& function) {
  const StubCase* const found = find_case(cpu, cpu.program.stubs[function.stub]);
  if (found == nullptr) return {&function};
  const StubCase::Outcome& outcome = next_outcome(cpu, *found);
  return {&function, true, outcome.value, outcome.raises};
}

Answer answer_of_native(const Cpu& cpu, const Function& function, Value result) {
  Answer answer = {.function = &function, .is_given = true, .is_of_native = true};
  if (cpu.native_exception.is_null() && (result.kind != Kind::ref || !result.as<Ref>().is_object()))
    answer.value = Datum{result.kind, Datum::Form::word, result.bits};
  std::vector<Value> values = arguments_of_call(cpu);
  values.push_back(result);
  for (const Value value : values) {
    const RawAddress address(value.as<Int>());
    if (value.kind == Kind::int_ &&
        (cpu.raw.block_of(address) != nullptr || cpu.raw.was_freed(address)))
      answer.raw_blocks.push_back(raw_block_at(cpu, RawAddress(address.block(), 0).bits()));
  }
  return answer;
}

// An undeclared type is named by its descr's address, which is another in each translation.
std::string_view without_address(std::string_view cell) {
  const std::size_t number = cell.rfind("> #");
  return cell.starts_with('<') && number != std::string_view::npos ? cell.substr(number) : cell;
}

}  // namespace

std::vector<Value> arguments_of_call(const Cpu& cpu) {
  std::vector<Value> values(cpu.arguments.arity().total());
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = cpu.arguments[index];
  return values;
}

std::string Recording::name_of(const Cpu& cpu, const Snapshot::Path& path) const {
  if (path.root == 0)
    return (outcome.status == Outcome::Status::raised ? "the exception" : "the result") +
           path.steps;
  if (path.root < first_prebuilt)
    return fmt::format("the argument %r{}{}", path.root - 1, path.steps);
  const std::string_view name = cpu.name_of_prebuilt(roots[path.root].as<Ref>());
  return (name.empty() ? "a prebuilt object" : spell_name(name)) + path.steps;
}

void run_from_fresh_heap(Machine& machine, const Input& input, Recording& recording) {
  Cpu& cpu = machine.cpu();
  machine.reset();
  const LinkedTest& call = machine.program().tests[input.call];
  std::vector<Value> arguments;
  std::deque<Root> passed;
  for (const Datum& datum : call.arguments) {
    const Value argument = arguments.emplace_back(Value{datum.kind, cpu.evaluate(datum)});
    if (argument.kind == Kind::ref) passed.emplace_back(cpu.heap, argument.as<Ref>());
  }
  recording.outcome = cpu.fault
                          ? Outcome{Outcome::Status::stopped, {}, *cpu.fault, {{call.jitcode}}}
                          : machine.call(call, arguments, input.givens);

  recording.roots.push_back(recording.outcome.value);
  for (const Root& argument : passed) recording.roots.push_back(Value::of(argument.get()));
  recording.first_prebuilt = recording.roots.size();
  for (std::size_t index = 0; index < machine.program().prebuilt.size(); ++index)
    recording.roots.push_back(Value::of(cpu.prebuilt(index)));
}

Recording record(Machine& machine, const Input& input,
                 const absl::flat_hash_set<const Function*>& replayed) {
  Cpu& cpu = machine.cpu();
  Recording recording;
  cpu.on_stub_call = [&](const Function& function) {
    recording.stub_calls.push_back(
        fmt::format("{}({})", printable(function.name),
                    Snapshot(cpu, arguments_of_call(cpu), kCellsPerCall).joined()));
    recording.answers.push_back(answer_of_stub(cpu, function));
  };
  cpu.on_native_return = [&](const Function& function, Value result) {
    if (replayed.contains(&function))
      recording.answers.push_back(answer_of_native(cpu, function, result));
  };
  const absl::Cleanup stop_listening = [&] {
    cpu.on_stub_call = nullptr;
    cpu.on_native_return = nullptr;
  };

  run_from_fresh_heap(machine, input, recording);
  return recording;
}

std::optional<Difference> first_difference(const Cpu& cpu, const Recording& recording,
                                           const Cpu& other_cpu, const Recording& other) {
  const Snapshot heap(cpu, recording.roots);
  const Snapshot other_heap(other_cpu, other.roots);
  for (std::size_t cell = 0; cell < std::min(heap.size(), other_heap.size()); ++cell) {
    if (without_address(heap.text(cell)) != without_address(other_heap.text(cell)))
      return {{recording.name_of(cpu, heap.path_to(cell)), heap.text(cell), other_heap.text(cell)}};
  }
  if (heap.size() != other_heap.size())
    return {{"the layout of an object", heap.joined(), other_heap.joined()}};

  const auto [call, other_call] = std::ranges::mismatch(recording.stub_calls, other.stub_calls);
  const bool has_call = call != recording.stub_calls.end();
  const bool other_has_call = other_call != other.stub_calls.end();
  if (!has_call && !other_has_call) return std::nullopt;
  return {{"a call of a stub", has_call ? *call : kNoMoreCalls,
           other_has_call ? *other_call : kNoMoreCalls}};
}

Answer::Block raw_block_at(const Cpu& cpu, Int address) {
  const RawMemory::Block* const block = cpu.raw.block_of(RawAddress(address));
  if (block == nullptr) return {address};
  return {address, to_hex({block->bytes, block->size})};
}

std::optional<Register> stored_into(const Instruction& instruction) {
  const OpInfo& op = info(instruction.op);
  if (op.is_hint || op.calls || instruction.result || op.has(Role::label) || op.parameter_count < 2)
    return std::nullopt;
  const bool is_copy =
      instruction.op == Op::copystrcontent || instruction.op == Op::copyunicodecontent;
  const Operand& target = instruction.operands[is_copy ? 1 : 0];
  if (target.form != Operand::Form::reg || target.kind != Kind::ref) return std::nullopt;
  return target.reg();
}

void StepRecorder::start(Heap* heap) {
  heap_ = heap;
  count_ = 0;
  steps_.clear();
  target_.reset();
}

void StepRecorder::on_op(const Cpu& cpu, const FrameView& frame) {
  ++count_;
  if (heap_ == nullptr) return;
  if (target_) {
    steps_.back().effect =
        Snapshot(cpu, std::array{Value::of(target_->get())}, kCellsPerStore).joined();
    target_.reset();
  }
  steps_.push_back({frame.position, {}, count_ - 1});
  if (const std::optional<Register> target = stored_into(listings_.at(frame.position))) {
    const Banks& banks = listings_[frame.position.jitcode].banks;
    target_.emplace(*heap_, from_word<Ref>(frame.registers[banks.position(*target)]));
  }
}

void StepRecorder::on_result(const Cpu& cpu, Value result) {
  if (heap_ != nullptr) steps_.back().effect = Snapshot(cpu, std::array{result}, 1).joined();
}

}  // namespace jitcode::bridge
