#include <jitcode/tools/test_runner.hpp>

#include <algorithm>
#include <deque>
#include <limits>

#include <fmt/core.h>

#include <jitcode/tools/in_order.hpp>
#include <jitcode/tools/test_check.hpp>
#include <jitcode/tools/tracer.hpp>

namespace jitcode {
namespace {

using Status = TestResult::Status;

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

// Runs are deterministic, so one can count the ops and the next show the last of them.
std::string last_ops(const std::shared_ptr<const Program>& program, const MachineOptions& options,
                     std::uint32_t test) {
  Tracer counter(program->bytecode, nullptr, std::numeric_limits<std::uint64_t>::max());
  run_observed(program, options, counter, test);
  std::string text = "the last ops that ran:\n";
  Tracer tracer(
      program->bytecode, [&](const std::string& line) { text += "  " + line; },
      counter.op_count() - std::min(counter.op_count(), kLastOpsShown));
  run_observed(program, options, tracer, test);
  return text;
}

// One thread's machines for one program.
class TestBench {
 public:
  TestBench(std::shared_ptr<const Program> program, const TestOptions& options, std::size_t job)
      : program_(std::move(program)), options_(&options) {
    MachineOptions machine = options.machine;
    for (const EngineKind& engine : options.engines) {
      machine.engine = engine;
      machines_.emplace_back(program_, machine);
      names_.push_back(engine.name);
    }
    if (options.with_coverage) {
      results_.coverage.push_back(std::make_unique<CoverageObserver>(program_->bytecode));
      machine.observer = results_.coverage.back().get();
      machines_.emplace_back(program_, machine);
      names_.push_back(kReferenceEngine.name);
    }
    if (options.make_further_check) further_check_ = options.make_further_check(program_, job);
  }

  FileResults run(std::span<const std::uint32_t> tests) && {
    for (const std::uint32_t test : tests) {
      const TestDecl& declared = program_->bytecode.declarations.tests[test];
      std::string failure = failure_of(test, declared);
      if (is_interrupted()) break;
      results_.tests.push_back({failure.empty() ? Status::passed : Status::failed, declared.title,
                                declared.location.line, std::move(failure)});
    }
    return std::move(results_);
  }

 private:
  [[nodiscard]] bool is_interrupted() { return machines_[0].cpu().tank.is_interrupted(); }

  std::string failure_of(std::uint32_t test, const TestDecl& declared) {
    const auto heading = [&](Location location) {
      return render(
          make_diagnostic(Severity::failure, program_->bytecode.sources, location, declared.title));
    };
    if (options_->trace) {
      options_->trace(printable(".test " + declared.title) + '\n');
      Tracer tracer(program_->bytecode, options_->trace);
      run_observed(program_, options_->machine, tracer, test);
    }
    std::string text;
    for (std::size_t machine = 0; machine < machines_.size(); ++machine) {
      const std::optional<TestFailure> failure = check_test(machines_[machine], test);
      if (failure && is_interrupted()) {
        results_.interruption = failure->details;
        break;
      }
      if (!failure || !text.empty()) continue;
      text = heading(failure->location) +
             fmt::format("  in: {}, on the {} engine\n  expected: {}\n  actual:   {}\n",
                         printable(failure->subject), names_[machine], printable(failure->expected),
                         printable(failure->actual)) +
             failure->details + last_ops(program_, options_->machine, test) + '\n';
    }
    if (!text.empty() || !further_check_ || is_interrupted()) return text;
    text = further_check_(test);
    return text.empty() ? text : heading(declared.location) + text + '\n';
  }

  std::shared_ptr<const Program> program_;
  const TestOptions* options_;
  FileResults results_;
  std::deque<Machine> machines_;
  std::vector<std::string_view> names_;
  TestOptions::Check further_check_;
};

// A test is in the shard of its number plus its file's, so no shard waits on another's count. What
// comes of loading a file is in that of the file.
class FileRun {
 public:
  FileRun(const TestOptions& options, std::size_t number, std::size_t jobs)
      : options_(&options), number_(number), jobs_(jobs) {}

  FileResults run(const std::string& name, Loaded loaded) && {
    results_.name = name;
    if (loaded.bytecode) {
      const std::vector<TestDecl>& tests = loaded.bytecode->declarations.tests;
      std::ranges::copy_if(tests, std::back_inserter(loaded.tests), &TestDecl::expects_diagnostic);
      results_.program = link(*std::move(loaded.bytecode), loaded.diagnostics);
    }
    // A file with no tests is there to be included, and what it leaves unused is no news.
    if (results_.program && results_.program->tests.empty()) return {};
    if (options_->shard.has(number_)) {
      if (loaded.lacks_include_path) {
        skip(loaded.tests);
      } else {
        check_diagnostics(loaded.tests, loaded.diagnostics);
      }
    }
    if (results_.program) run_program();
    return std::move(results_);
  }

 private:
  void skip(const std::vector<TestDecl>& tests) {
    for (const TestDecl& test : tests)
      results_.tests.push_back({Status::skipped, test.title, test.location.line});
    results_.remarks =
        printable(fmt::format("{}: skipped {} tests: it includes a file that only -I DIR can find",
                              results_.name, tests.size())) +
        '\n';
  }

  void check_diagnostics(const std::vector<TestDecl>& tests, const Diagnostics& diagnostics) {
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
      TestResult& result =
          results_.tests.emplace_back(TestResult{Status::passed, test->title, test->location.line});
      if (std::ranges::any_of(diagnostics.all(), matches)) continue;
      result.status = Status::failed;
      result.report = render({Severity::failure,
                              results_.name,
                              test->location.line,
                              test->location.column,
                              {},
                              test->title,
                              fmt::format("line {} has no such diagnostic", line)});
    }
    std::ranges::reverse(results_.tests);
    results_.has_bad_input =
        diagnostics.error_count() > limits::kErrors ||
        std::ranges::count(unexpected, Severity::error, &Diagnostic::severity) > 0;
    std::string& text =
        results_.has_bad_input
            ? results_.tests.emplace_back(TestResult{Status::failed, "it loads"}).report
            : results_.remarks;
    for (const Diagnostic& diagnostic : unexpected) text += render(diagnostic);
  }

  void run_program() {
    const std::vector<TestDecl>& declared = results_.program->bytecode.declarations.tests;
    std::vector<std::uint32_t> tests;
    for (std::uint32_t test = 0; test < declared.size(); ++test) {
      if (!declared[test].expects_diagnostic() && options_->shard.has(number_ + test))
        tests.push_back(test);
    }
    const std::size_t parts = std::min(jobs_, tests.size());
    const auto run_part = [&](std::size_t part) {
      const std::size_t first = tests.size() * part / parts;
      return TestBench(results_.program, *options_, (number_ + part) % options_->jobs)
          .run(std::span(tests).subspan(first, (tests.size() * (part + 1) / parts) - first));
    };
    in_order(parts, parts, run_part, [&](FileResults part) {
      std::ranges::move(part.tests, std::back_inserter(results_.tests));
      std::ranges::move(part.coverage, std::back_inserter(results_.coverage));
      if (results_.interruption.empty()) results_.interruption = part.interruption;
      return true;
    });
  }

  const TestOptions* options_;
  std::size_t number_;
  std::size_t jobs_;
  FileResults results_;
};

}  // namespace

void TestCounts::add(const FileResults& file) {
  for (const TestResult& test : file.tests)
    ++(test.status == Status::passed ? passed : test.status == Status::failed ? failed : skipped);
  has_bad_input = has_bad_input || file.has_bad_input;
}

FileResults run_tests(const std::string& name, Loaded loaded, const TestOptions& options) {
  return FileRun(options, 0, options.jobs).run(name, std::move(loaded));
}

void run_tests(std::span<const std::filesystem::path> files, const TestOptions& options,
               const std::function<void(const FileResults&)>& take) {
  // With few files, the jobs share the tests of each.
  const bool are_few = files.size() < std::size_t{2} * options.jobs;
  const auto run_file = [&](std::size_t number) {
    return FileRun(options, number, are_few ? options.jobs : 1)
        .run(files[number].string(), load_file(files[number], options.load));
  };
  in_order(files.size(), are_few ? 1 : options.jobs, run_file, [&](const FileResults& results) {
    take(results);
    return options.machine.interrupt == nullptr || !*options.machine.interrupt;
  });
}

}  // namespace jitcode
