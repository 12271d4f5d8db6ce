// Test results as JUnit XML, which CI servers read. Each file is a suite.
#pragma once

#include <string>

#include <jitcode/tools/test_runner.hpp>

namespace jitcode {

class JUnitReport {
 public:
  void add(const FileResults& file);
  [[nodiscard]] std::string text() const;

 private:
  std::string suites_;
  TestCounts counts_;
};

}  // namespace jitcode
