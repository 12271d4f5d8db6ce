#include <jitcode/tools/bridge/other_version.hpp>

#include <fmt/core.h>

#include <jitcode/tools/bridge/recording.hpp>
#include <jitcode/tools/report.hpp>

namespace jitcode::bridge {
namespace {

// An error in what was copied still points into the file that it came from.
void shift_files(Literal& literal, std::uint32_t shift) {
  literal.location.file += shift;
  for (Literal& item : literal.items) shift_files(item, shift);
}

void shift_files(CallDecl& call, std::uint32_t shift) {
  call.location.file += shift;
  if (!call.arguments) return;
  for (Literal& argument : *call.arguments) shift_files(argument, shift);
}

std::string start_of(const Cpu& cpu, std::size_t prebuilt) {
  return Snapshot(cpu, std::array{Value::of(cpu.prebuilt(prebuilt))}, kCellsPerCall).joined();
}

class VersionOracle final : public Oracle {
 public:
  VersionOracle(const std::shared_ptr<const Program>& older,
                const std::shared_ptr<const Program>& newer, OracleOptions options)
      : Oracle(older, on_one_engine(options), {"old:", "new:"}), newer_(newer, options.machine) {
    old_machine().cpu().output = [this](std::string_view text) { old_output_ += text; };
    newer_.cpu().output = [this](std::string_view text) { new_output_ += text; };
    // An exporter makes names up, so a name is the same object only if it starts out the same.
    for (std::size_t index = 0; index < older->prebuilt.size(); ++index) {
      const auto named = newer->value_names.find(older->prebuilt[index].name);
      if (named != newer->value_names.end() && named->second.form == Datum::Form::prebuilt &&
          start_of(old_machine().cpu(), index) == start_of(newer_.cpu(), named->second.bits))
        shared_objects_.emplace_back(index, named->second.bits);
    }
  }

  Comparison compare(const Input& input) override {
    old_output_.clear();
    new_output_.clear();
    Recording older = record(old_machine(), input, {});
    Recording newer = record(newer_, input, {});
    const Cpu& old_cpu = old_machine().cpu();
    const Cpu& new_cpu = newer_.cpu();
    if (has_no_behaviour(newer.outcome)) return explain_stop(new_cpu, newer.outcome);
    const bool end_alike = older.outcome.status == newer.outcome.status;
    if (has_no_behaviour(older.outcome) ||
        (end_alike && older.outcome.status == Outcome::Status::stopped))
      return explain_stop(old_cpu, older.outcome);
    if (!end_alike)
      return differs("the outcome", summarize(old_cpu, older.outcome),
                     summarize(new_cpu, newer.outcome));
    if (old_output_ != new_output_) return differs("the output", old_output_, new_output_);

    older.roots.resize(older.first_prebuilt);
    newer.roots.resize(newer.first_prebuilt);
    for (const auto& [old_index, new_index] : shared_objects_) {
      older.roots.push_back(Value::of(old_cpu.prebuilt(old_index)));
      newer.roots.push_back(Value::of(new_cpu.prebuilt(new_index)));
    }
    if (const std::optional<Difference> found = first_difference(old_cpu, older, new_cpu, newer))
      return differs(found->subject, found->ours, found->theirs);
    return {Verdict::agreed, summarize(old_cpu, older.outcome)};
  }

 private:
  static OracleOptions& on_one_engine(OracleOptions& options) {
    options.engines.resize(1);
    options.machine.engine = options.engines[0];
    return options;
  }

  static bool has_no_behaviour(const Outcome& outcome) {
    return outcome.status == Outcome::Status::stopped &&
           (is_limit(outcome.fault.trap) || outcome.fault.trap == Trap::unbound);
  }

  Machine& old_machine() { return engines[0].machine; }

  [[nodiscard]] Comparison differs(std::string_view subject, std::string_view older,
                                   std::string_view newer) const {
    return {Verdict::differed, fmt::format("{} differs", subject), side_by_side(older, newer)};
  }

  Machine newer_;
  std::string old_output_;
  std::string new_output_;
  std::vector<std::pair<std::size_t, std::size_t>> shared_objects_;
};

}  // namespace

void copy_tests(const Bytecode& older, const std::string& older_entry, Bytecode& newer,
                const std::string& newer_entry) {
  const auto shift = static_cast<std::uint32_t>(newer.sources.size());
  for (std::uint32_t file = 0; file < older.sources.size(); ++file)
    newer.sources.add(older.sources[file].name, older.sources[file].text);

  Declarations& declarations = newer.declarations;
  declarations.tests.clear();
  for (const TestDecl& test : older.declarations.tests) {
    TestDecl& copy = declarations.tests.emplace_back(TestDecl{.call = test.call});
    if (test.expects_diagnostic()) copy.outcome = test.outcome;
    if (copy.call.name == older_entry) copy.call.name = newer_entry;
    shift_files(copy.call, shift);
  }
  std::erase_if(declarations.stubs, [](const StubDecl& stub) { return stub.test.has_value(); });
  for (const StubDecl& stub : older.declarations.stubs) {
    if (!stub.test) continue;
    StubDecl& copy = declarations.stubs.emplace_back(stub);
    shift_files(copy.call, shift);
    for (StubDecl::Outcome& outcome : copy.outcomes) {
      if (outcome.value) shift_files(*outcome.value, shift);
    }
  }
}

std::unique_ptr<Oracle> make_version_oracle(const std::shared_ptr<const Program>& older,
                                            const std::shared_ptr<const Program>& newer,
                                            const OracleOptions& options) {
  return std::make_unique<VersionOracle>(older, newer, options);
}

}  // namespace jitcode::bridge
