// Runs the tests of a file on each engine. A test passes if it does on all of them.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <jitcode/interp/machine.hpp>
#include <jitcode/ir/load.hpp>
#include <jitcode/tools/coverage.hpp>

namespace jitcode {

struct TestOptions {
  LoadOptions load;
  MachineOptions machine = {.fuel = limits::kDefaultTestFuel};
  std::vector<EngineKind> engines = {kEngines.begin(), kEngines.end()};
  Coverage* coverage = nullptr;
  bool trace = false;
};

struct TestCounts {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  bool has_bad_input = false;  // a file had errors that no test expected
};

class TestRunner {
 public:
  // Takes failures, diagnostics and the trace, as text that is ready to print.
  using Sink = std::function<void(const std::string&)>;

  TestRunner(TestOptions options, Sink sink)
      : options_(std::move(options)), sink_(std::move(sink)) {}

  void run(const std::filesystem::path& file);
  void run(const std::string& name, Loaded loaded);

  [[nodiscard]] const TestCounts& counts() const { return counts_; }

 private:
  void check_diagnostics(const std::string& name, const std::vector<TestDecl>& tests,
                         const Diagnostics& diagnostics);
  void run_program(const std::shared_ptr<const Program>& program);
  std::string last_ops(const std::shared_ptr<const Program>& program, std::uint32_t test) const;

  TestOptions options_;
  Sink sink_;
  TestCounts counts_;
};

}  // namespace jitcode
