#include <jitcode/tools/junit.hpp>

#include <fmt/core.h>

#include <jitcode/tools/xml.hpp>

namespace jitcode {
namespace {

std::string attributes_of(const TestCounts& counts) {
  return fmt::format(R"(tests="{}" failures="{}" skipped="{}")", counts.total(), counts.failed,
                     counts.skipped);
}

std::string element_of(const TestResult& test, const std::string& file) {
  const std::string start =
      fmt::format(R"(    <testcase name="{0}" classname="{1}" file="{1}" line="{2}")",
                  as_xml_text(test.title), file, test.line);
  if (test.status == TestResult::Status::passed) return start + "/>\n";
  if (test.status == TestResult::Status::skipped) return start + "><skipped/></testcase>\n";
  return fmt::format("{}><failure message=\"{}\">{}</failure></testcase>\n", start,
                     as_xml_text(test.report.substr(0, test.report.find('\n'))),
                     as_xml_text(test.report));
}

}  // namespace

void JUnitReport::add(const FileResults& file) {
  if (file.tests.empty()) return;
  TestCounts counts;
  counts.add(file);
  counts_.add(file);
  const std::string name = as_xml_text(file.name);
  suites_ += fmt::format("  <testsuite name=\"{}\" {}>\n", name, attributes_of(counts));
  for (const TestResult& test : file.tests) suites_ += element_of(test, name);
  suites_ += "  </testsuite>\n";
}

std::string JUnitReport::text() const {
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n{}</testsuites>\n",
      attributes_of(counts_), suites_);
}

}  // namespace jitcode
