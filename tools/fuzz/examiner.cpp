#include <jitcode/tools/fuzz/examiner.hpp>

#include <fmt/core.h>

#include <jitcode/ir/load.hpp>
#include <jitcode/runtime/pattern.hpp>
#include <jitcode/tools/test_check.hpp>

namespace jitcode::fuzz {
namespace {

using bridge::Comparison;
using bridge::Input;
using bridge::Verdict;

std::optional<Finding> finding_in(const Comparison& comparison, std::string_view cause,
                                  Verdicts& verdicts) {
  verdicts.count(comparison.verdict);
  if (comparison.verdict != Verdict::differed) return std::nullopt;
  return {{std::string(cause), printable(comparison.summary) + '\n' + comparison.details}};
}

// The first mismatch; else agreement, if any input could be compared.
Comparison compare_all(bridge::Oracle& oracle, const Program& program,
                       std::span<const Input> inputs) {
  Comparison overall = {Verdict::left_out};
  for (const Input& input : inputs) {
    Comparison comparison = oracle.compare(input);
    if (comparison.verdict == Verdict::agreed) overall = {};
    if (comparison.verdict != Verdict::differed) continue;
    comparison.summary.insert(
        0, format_pattern(program.bytecode.declarations.tests[input.call].call) + ": ");
    return comparison;
  }
  return overall;
}

// What came instead is part of the cause, or every test could be made to fail by returning 0.
std::optional<Finding> first_failed_test(const std::shared_ptr<const Program>& program,
                                         std::span<const Input> inputs,
                                         const MachineOptions& limits) {
  Machine machine(program, limits);
  for (const Input& input : inputs) {
    const std::optional<TestFailure> failure = check_test(machine, input.call);
    if (!failure) continue;
    return {{fmt::format("a test fails, with {} for {}", failure->actual, failure->expected),
             fmt::format("{}: the {} is not as expected\n{}",
                         printable(program->bytecode.declarations.tests[input.call].title),
                         printable(failure->subject),
                         side_by_side(bridge::Sides{"expected:", "actual:  "}, failure->expected,
                                      failure->actual))}};
  }
  return std::nullopt;
}

}  // namespace

void Verdicts::count(Verdict verdict) {
  ++(verdict == Verdict::agreed ? agreed : verdict == Verdict::differed ? differed : left_out);
}

Verdicts& Verdicts::operator+=(const Verdicts& other) {
  agreed += other.agreed;
  differed += other.differed;
  left_out += other.left_out;
  return *this;
}

Tally& Tally::operator+=(const Tally& other) {
  engines += other.engines;
  rpython += other.rpython;
  port += other.port;
  reach += other.reach;
  return *this;
}

std::optional<Finding> Examiner::examine(const std::string& name, std::string text,
                                         std::span<const Setting> settings, Tally& tally) {
  Diagnostics diagnostics;
  const std::shared_ptr<const Program> program = link_text(name, std::move(text), diagnostics);
  if (!program) {
    Finding finding = {std::string(kInvalid)};
    for (const Diagnostic& diagnostic : diagnostics.all()) finding.report += render(diagnostic);
    return finding;
  }
  const std::vector<Input> inputs = inputs_of(*program);
  std::optional<Finding> found =
      finding_in(cross_check(program, inputs, options_.limits, settings, tally.reach),
                 kEnginesDisagree, tally.engines);

  // The engines agree, so one stands for all.
  bridge::OracleOptions oracle = {options_.limits, {kReferenceEngine}};
  oracle.machine.heap.nursery_bytes = kRoomyNursery;
  if (!found && options_.with_rpython) {
    if (!python_) python_.emplace();
    found =
        finding_in(compare_all(*make_blackhole_oracle(*python_, program, oracle), *program, inputs),
                   "RPython disagrees", tally.rpython);
  }
  if (!found && options_.port) {
    if (!port_) port_.emplace(*options_.port);
    found = finding_in(compare_all(*make_port_oracle(*port_, program, oracle), *program, inputs),
                       "the port disagrees", tally.port);
  }
  if (!found && options_.counts_failed_tests)
    found = first_failed_test(program, inputs, options_.limits);
  return found;
}

std::shared_ptr<const Program> link_text(const std::string& name, std::string text,
                                         Diagnostics& diagnostics) {
  Loaded loaded = load_bytes(name, std::move(text));
  diagnostics = std::move(loaded.diagnostics);
  return loaded.bytecode ? link(*std::move(loaded.bytecode), diagnostics) : nullptr;
}

std::vector<Input> inputs_of(const Program& program) {
  std::vector<Input> inputs;
  const std::vector<TestDecl>& tests = program.bytecode.declarations.tests;
  for (std::uint32_t test = 0; test < tests.size(); ++test) {
    if (!tests[test].expects_diagnostic()) inputs.push_back({test, test});
  }
  return inputs;
}

}  // namespace jitcode::fuzz
