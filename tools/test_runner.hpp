// Runs the tests of files on each engine. A test passes if it does on all of them. The results, and
// their order, do not depend on the number of jobs.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <jitcode/interp/machine.hpp>
#include <jitcode/ir/load.hpp>
#include <jitcode/tools/coverage.hpp>
#include <jitcode/tools/shard.hpp>

namespace jitcode {

struct TestResult {
  enum class Status : std::uint8_t { passed, failed, skipped };

  Status status = Status::passed;
  std::string title;
  std::uint32_t line = 0;
  std::string report;  // ready to print
};

struct FileResults {
  std::string name;
  std::string remarks;  // ready to print, before the reports
  std::vector<TestResult> tests;
  bool has_bad_input = false;  // errors that no test expected, which count as one failed test
  std::string interruption;    // where a run was when it was interrupted

  std::shared_ptr<const Program> program;
  std::vector<std::unique_ptr<CoverageObserver>> coverage;
};

struct TestCounts {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  bool has_bad_input = false;

  void add(const FileResults& file);
  [[nodiscard]] std::size_t total() const { return passed + failed + skipped; }
};

struct TestOptions {
  // Gets a test that has passed on the engines, and says what else is wrong with it, if anything.
  using Check = std::function<std::string(std::uint32_t test)>;

  LoadOptions load;
  MachineOptions machine = {.fuel = limits::kDefaultTestFuel};
  std::vector<EngineKind> engines = {kEngines.begin(), kEngines.end()};
  bool with_coverage = false;
  Shard shard;
  std::uint32_t jobs = 1;

  // Gets each op, as a line. There must then be only one job.
  std::function<void(const std::string&)> trace;

  // A `job` is below `jobs`, and belongs to one thread at a time.
  std::function<Check(const std::shared_ptr<const Program>&, std::size_t job)> make_further_check;
};

FileResults run_tests(const std::string& name, Loaded loaded, const TestOptions& options = {});

// It ends early if it is interrupted.
void run_tests(std::span<const std::filesystem::path> files, const TestOptions& options,
               const std::function<void(const FileResults&)>& take);

}  // namespace jitcode
