// Compares a module's runs with RPython's assembler and blackhole interpreter.
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <jitcode/runtime/natives/native.hpp>
#include <jitcode/tools/bridge/module_data.hpp>
#include <jitcode/tools/bridge/recording.hpp>
#include <jitcode/tools/report.hpp>
#include <jitcode/tools/tracer.hpp>

namespace jitcode::bridge {
namespace {

// Past this, both traces would not fit in memory.
constexpr std::uint64_t kMostOpsTraced = 3'000'000;

Json answer_data(const Program& program, const Answer& answer) {
  Json data = {{"function", address_of(program, *answer.function)},
               {"raises", answer.raises},
               {"is_of_stub", !answer.is_of_native}};
  if (answer.is_given) data["value"] = answer.value ? datum_data(*answer.value) : Json();
  for (const Answer::Block& block : answer.raw_blocks)
    data["raw_blocks"].push_back({block.address, block.hex ? Json(*block.hex) : Json()});
  return data;
}

// Every block that the run could have written to.
std::set<Int> writable_blocks(const Program& program, const Recording& recording) {
  std::set<Int> addresses;
  for (std::uint32_t image = 0; image < program.raw_images.size(); ++image) {
    if (!program.raw_images[image].is_read_only)
      addresses.insert(RawAddress(RawMemory::kFirstImageBlock + image, 0).bits());
  }
  for (const Answer& answer : recording.answers) {
    for (const Answer::Block& block : answer.raw_blocks) addresses.insert(block.address);
  }
  return addresses;
}

class BlackholeOracle final : public Oracle {
 public:
  BlackholeOracle(Python& python, const std::shared_ptr<const Program>& program,
                  const OracleOptions& options)
      : Oracle(program, options),
        python_(&python),
        program_(program),
        options_(options.machine),
        recorder_(program->bytecode),
        observed_(program, options_.observed_by(recorder_)) {
    python.prepare_for_module();
    const Json loaded = python.ask({{"command", "load_module"}, {"module", module_data(*program)}});
    for (const Json& address : loaded.at("replayed"))
      replayed_.insert(program->function_at(address));
  }

  Comparison compare(const Input& input) override {
    recorder_.start();
    const Recording reference = record(observed_, input, replayed_);
    if (reference.outcome.status == Outcome::Status::stopped)
      return explain_stop(observed_.cpu(), reference.outcome);

    const std::set<Int> blocks = writable_blocks(*program_, reference);
    Json request = make_request(input, reference, blocks);
    const Json answer = python_->ask(request);
    if (answer.at("status") == "undefined")
      return {Verdict::undefined, "untranslated RPython has no answer for " + cause_of(answer)};
    if (answer.at("status") == "left_out") return {Verdict::left_out, cause_of(answer)};

    for (Engine& engine : engines) {
      const Recording recording = record(engine.machine, input, replayed_);
      const Outcome& outcome = recording.outcome;
      if (outcome.status == Outcome::Status::stopped && is_limit(outcome.fault.trap))
        return explain_stop(engine.machine.cpu(), outcome);
      if (std::optional<Comparison> found = find_difference(engine, recording, blocks, answer)) {
        if (answer.at("met_two_nans"))
          return {Verdict::undefined, "it may depend on which of two NaNs a sum or product gives"};
        found->details += first_op_that_differs(input, std::move(request));
        return *std::move(found);
      }
    }
    for (const Answer& given : reference.answers) {
      if (given.is_of_native) trusted_.insert(given.function->native->name);
    }
    return {Verdict::agreed, summarize(observed_.cpu(), reference.outcome)};
  }

  [[nodiscard]] std::string caveat() const override {
    if (trusted_.empty()) return {};
    return fmt::format("RPython was given our results of {}", fmt::join(trusted_, ", "));
  }

 private:
  static std::string cause_of(const Json& answer) { return answer.at("cause"); }

  [[nodiscard]] Json make_request(const Input& input, const Recording& reference,
                                  const std::set<Int>& blocks) const {
    const LinkedTest& call = program_->tests[input.call];
    PerKind<Json::array_t> arguments;
    for (const Datum& datum : call.arguments) arguments[datum.kind].push_back(datum_data(datum));
    Json answers = Json::array();
    for (const Answer& answer : reference.answers)
      answers.push_back(answer_data(*program_, answer));
    return {{"command", "run_module"},
            {"jitcode", call.jitcode},
            {"start", call.start ? Json::array({*call.start, call.is_uncaught}) : Json()},
            {"arguments", arguments.items},
            {"answers", std::move(answers)},
            {"raw_blocks", blocks},
            {"most_ops", (2 * recorder_.count()) + 1000},
            {"cells_per_call", kCellsPerCall},
            {"cells_per_store", kCellsPerStore},
            {"trace", false}};
  }

  std::optional<Comparison> find_difference(Engine& engine, const Recording& recording,
                                            const std::set<Int>& blocks, const Json& answer) const {
    const Cpu& cpu = engine.machine.cpu();
    const Outcome::Status status = recording.outcome.status;
    if (answer.at("status") == "diverged")
      return mismatch(engine, "the outcome", summarize(cpu, recording.outcome), cause_of(answer));
    const std::vector<std::string> cells = answer.at("cells");
    if (status != (cells[0] == "raises" ? Outcome::Status::raised : Outcome::Status::returned)) {
      return mismatch(engine, "the outcome", summarize(cpu, recording.outcome),
                      cells[0] + " " + cells[1]);
    }

    // While the cells are equal, so are the shapes, and neither list can end before the other.
    auto theirs = cells.begin() + 1;
    const Snapshot heap(cpu, recording.roots);
    for (std::size_t cell = 0; cell < heap.size(); ++cell, ++theirs) {
      if (heap.text(cell) == *theirs) continue;
      return mismatch(engine, recording.name_of(cpu, heap.path_to(cell)), heap.text(cell), *theirs);
    }
    for (const Int address : blocks) {
      const std::string ours = raw_block_at(cpu, address).hex.value_or("freed");
      if (ours != *theirs)
        return mismatch(engine, fmt::format("the raw block at {:#x}", address), ours, *theirs);
      ++theirs;
    }
    const std::vector<std::string>& calls = recording.stub_calls;
    for (std::size_t call = 0; call <= calls.size(); ++call, ++theirs) {
      const std::string ours = call < calls.size() ? calls[call] : kNoMoreCalls;
      if (ours != *theirs)
        return mismatch(engine, fmt::format("call {} of a stub", call + 1), ours, *theirs);
    }
    return std::nullopt;
  }

  // Runs are deterministic, so both sides run again, and this time note each op.
  std::string first_op_that_differs(const Input& input, Json request) {
    if (recorder_.count() > kMostOpsTraced) return "the run is too long to compare op by op\n";
    request["trace"] = true;
    const Json trace = python_->ask(request).at("trace");
    recorder_.start(&observed_.cpu().heap);
    record(observed_, input, replayed_);

    const std::vector<StepRecorder::Step>& steps = recorder_.steps();
    for (std::size_t index = 0; index < steps.size() && index < trace.size(); ++index) {
      const std::string effect = trace[index][2];
      const std::string next =
          index + 1 < steps.size() ? go_on_at(steps[index + 1].position) : "ends the run";
      const std::string their_next = index + 1 < trace.size()
                                         ? go_on_at({trace[index + 1][0], trace[index + 1][1]})
                                         : "ends the run";
      if (next != their_next) return show_op(input, steps[index], next, their_next);
      if (steps[index].effect != effect)
        return show_op(input, steps[index], steps[index].effect, effect);
    }
    return "no op differs between the switch engine and RPython, in its result or its jump\n";
  }

  [[nodiscard]] std::string go_on_at(Position position) const {
    return fmt::format("goes on at {}@{}", program_->bytecode.jitcodes[position.jitcode].name,
                       position.offset);
  }

  [[nodiscard]] std::string show_op(const Input& input, const StepRecorder::Step& step,
                                    std::string_view ours, std::string_view theirs) const {
    std::string traced;
    const auto keep_first = [&](const std::string& line) {
      if (traced.empty()) traced = line.substr(line.find_first_not_of(' '));
    };
    Tracer tracer(program_->bytecode, keep_first, step.number);
    Machine machine(program_, options_.observed_by(tracer));
    record(machine, input, {});
    tracer.flush();

    const Location location = Listings(program_->bytecode).at(step.position).location;
    return fmt::format(
        "the first op that differs is at {}:{}, after {} others\n  {}{}",
        printable(program_->bytecode.sources[location.file].name), location.line, step.number,
        traced,
        side_by_side(ours.empty() ? "no result" : ours, theirs.empty() ? "no result" : theirs));
  }

  Python* python_;
  std::shared_ptr<const Program> program_;
  MachineOptions options_;
  StepRecorder recorder_;
  Machine observed_;
  absl::flat_hash_set<const Function*> replayed_;
  std::set<std::string_view> trusted_;
};

}  // namespace

std::unique_ptr<Oracle> make_blackhole_oracle(Python& python,
                                              const std::shared_ptr<const Program>& program,
                                              const OracleOptions& options) {
  return std::make_unique<BlackholeOracle>(python, program, options);
}

}  // namespace jitcode::bridge
