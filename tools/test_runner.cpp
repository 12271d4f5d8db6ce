#include <jitcode/tools/test_runner.hpp>

#include <algorithm>
#include <deque>
#include <limits>

#include <fmt/core.h>

#include <jitcode/tools/test_check.hpp>
#include <jitcode/tools/tracer.hpp>

namespace jitcode {
namespace {

constexpr std::uint64_t kLastOpsShown = 8;

// The diagnostic is on the line below the test, or below several such tests in a row.
bool is_expected_by(const Diagnostic& diagnostic, const TestDecl& test, std::uint32_t line) {
  const bool is_warning = diagnostic.severity == Severity::warning;
  return is_warning == (test.outcome == TestDecl::Outcome::warning) && diagnostic.line == line &&
         (diagnostic.message + "\n" + diagnostic.note).find(test.text) != std::string::npos;
}

void run_observed(const std::shared_ptr<const Program>& program, MachineOptions options,
                  Tracer& tracer, std::uint32_t test) {
  options.observer = &tracer;
  Machine(program, options).call_test(test);
  tracer.flush();
}

}  // namespace

void TestRunner::run(const std::filesystem::path& file) {
  run(file.string(), load_file(file, options_.load));
}

void TestRunner::run(const std::string& name, Loaded loaded) {
  if (loaded.lacks_include_path) {
    counts_.skipped += loaded.tests.size();
    sink_(
        printable(fmt::format("{}: skipped {} tests: it includes a file that only -I DIR can find",
                              name, loaded.tests.size())) +
        '\n');
    return;
  }
  std::shared_ptr<const Program> program;
  if (loaded.bytecode) {
    const std::vector<TestDecl>& tests = loaded.bytecode->declarations.tests;
    std::ranges::copy_if(tests, std::back_inserter(loaded.tests), &TestDecl::expects_diagnostic);
    program = link(*std::move(loaded.bytecode), loaded.diagnostics);
  }
  // A file with no tests is there to be included, and what it leaves unused is no news.
  if (program && program->tests.empty()) return;
  check_diagnostics(name, loaded.tests, loaded.diagnostics);
  if (program) run_program(program);
}

void TestRunner::check_diagnostics(const std::string& name, const std::vector<TestDecl>& tests,
                                   const Diagnostics& diagnostics) {
  std::vector<Diagnostic> unexpected = diagnostics.all();
  std::uint32_t line = 0;
  for (auto test = tests.rbegin(); test != tests.rend(); ++test) {
    if (!test->expects_diagnostic()) continue;
    const bool is_stacked = test != tests.rbegin() && std::prev(test)->expects_diagnostic() &&
                            std::prev(test)->location.line == test->location.line + 1;
    if (!is_stacked) line = test->location.line + 1;
    const auto matches = [&](const Diagnostic& diagnostic) {
      return is_expected_by(diagnostic, *test, line);
    };
    std::erase_if(unexpected, matches);
    if (std::ranges::any_of(diagnostics.all(), matches)) {
      ++counts_.passed;
      continue;
    }
    ++counts_.failed;
    sink_(render({Severity::failure,
                  name,
                  test->location.line,
                  test->location.column,
                  {},
                  test->title,
                  fmt::format("line {} has no such diagnostic", line)}));
  }
  const bool has_errors =
      diagnostics.error_count() > limits::kErrors ||
      std::ranges::count(unexpected, Severity::error, &Diagnostic::severity) > 0;
  for (const Diagnostic& diagnostic : unexpected) sink_(render(diagnostic));
  if (has_errors) {
    ++counts_.failed;
    counts_.has_bad_input = true;
  }
}

void TestRunner::run_program(const std::shared_ptr<const Program>& program) {
  const Bytecode& bytecode = program->bytecode;
  const std::vector<TestDecl>& tests = bytecode.declarations.tests;
  std::deque<Machine> machines;
  std::vector<std::string_view> names;
  MachineOptions options = options_.machine;
  for (const EngineKind& engine : options_.engines) {
    options.engine = engine;
    machines.emplace_back(program, options);
    names.push_back(engine.name);
  }
  std::optional<CoverageObserver> coverage;
  if (options_.coverage != nullptr) {
    options.observer = &coverage.emplace(bytecode);
    machines.emplace_back(program, options);
    names.push_back(kReferenceEngine.name);
  }

  for (std::uint32_t test = 0; test < tests.size(); ++test) {
    if (tests[test].expects_diagnostic()) continue;
    if (options_.trace) {
      sink_(printable(".test " + tests[test].title) + '\n');
      Tracer tracer(bytecode, sink_);
      run_observed(program, options_.machine, tracer, test);
    }
    bool has_failed = false;
    for (std::size_t machine = 0; machine < machines.size(); ++machine) {
      const std::optional<TestFailure> failure = check_test(machines[machine], test);
      if (!failure || std::exchange(has_failed, true)) continue;
      sink_(render(make_diagnostic(Severity::failure, bytecode.sources, failure->location,
                                   tests[test].title)) +
            fmt::format("  in: {}, on the {} engine\n  expected: {}\n  actual:   {}\n",
                        printable(failure->subject), names[machine], printable(failure->expected),
                        printable(failure->actual)) +
            failure->details + last_ops(program, test) + '\n');
    }
    ++(has_failed ? counts_.failed : counts_.passed);
  }
  if (coverage) options_.coverage->add(bytecode, *coverage);
}

// Runs are deterministic, so one can count the ops and the next show the last of them.
std::string TestRunner::last_ops(const std::shared_ptr<const Program>& program,
                                 std::uint32_t test) const {
  Tracer counter(program->bytecode, nullptr, std::numeric_limits<std::uint64_t>::max());
  run_observed(program, options_.machine, counter, test);
  std::string text = "the last ops that ran:\n";
  Tracer tracer(
      program->bytecode, [&](const std::string& line) { text += "  " + line; },
      counter.op_count() - std::min(counter.op_count(), kLastOpsShown));
  run_observed(program, options_.machine, tracer, test);
  return text;
}

}  // namespace jitcode
