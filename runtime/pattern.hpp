// Matches values against the patterns of tests and stubs.
//
// A number, string or array matches by content, and a name by identity. A class's name matches
// its instances and those of its subclasses. A record checks only the fields that it lists.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include <absl/container/flat_hash_map.h>

#include <jitcode/runtime/inspect.hpp>

namespace jitcode {

class Matcher {
 public:
  struct Mismatch {
    Location location;  // of the part of the pattern
    std::string path;   // from the matched value to the part that differs, such as ".shape[1]"
    std::string expected;
    std::string actual;
  };

  // A match that would depend on an unknown constant stops `cpu`.
  explicit Matcher(Cpu& cpu) : cpu_(&cpu) {}

  bool matches(const Literal& pattern, Value value);
  bool matches(const CallDecl& call, const Arguments& arguments);
  bool holds(const HeapExpectation& expectation);

  // The value keeps its name through collections, as after `as`.
  void capture(const std::string& name, Value value);

  // Why the last match failed. Ask before the heap changes.
  [[nodiscard]] Mismatch mismatch() const;

 private:
  struct Capture {
    Value value;
    std::unique_ptr<Root> root;
  };

  [[nodiscard]] Value named(const std::string& name) const;
  bool matches_form(const Literal& pattern, Value value);
  bool matches_record(const Literal& pattern, const Record& record);
  bool matches_array(const Literal& pattern, Value value);
  bool matches_item(const Literal& pattern, Ref array, Int index);
  bool fail(const Literal& pattern, Value value);
  bool fail_within(const std::string& step);

  Cpu* cpu_;
  absl::flat_hash_map<std::string, Capture> captures_;

  const Literal* failed_pattern_ = nullptr;
  Value failed_value_;
  std::string failed_path_;
  std::string complaint_;  // if there is no value to show
};

std::string format_pattern(const Literal& pattern);
std::string format_pattern(const CallDecl& call);

}  // namespace jitcode
