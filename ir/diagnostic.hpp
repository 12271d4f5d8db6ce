// Errors and warnings about input. A Diagnostic stands alone: it outlives the module it is about.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <jitcode/ir/source.hpp>

namespace jitcode {

enum class Severity : std::uint8_t { error, warning, trap, limit, exception, failure };

struct Diagnostic {
  Severity severity = Severity::error;
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;  // in bytes
  std::string excerpt;       // the source line, if it is at hand
  std::string message;
  std::string note;  // what to do about it
};

Diagnostic make_diagnostic(Severity severity, const Sources& sources, Location location,
                           std::string message, std::string note = {});

// That read_file failed.
Diagnostic unreadable(const std::filesystem::path& path, const absl::Status& status);

// "file:line:col: error: ...", the line with a caret, and the note. Safe to print to a terminal.
std::string render(const Diagnostic& diagnostic);

// `text` with control characters and bytes that are not UTF-8 written as escapes.
std::string printable(std::string_view text);

// Collects what the stages report. It keeps the first limits::kErrors of each severity.
class Diagnostics {
 public:
  void add(Diagnostic diagnostic);
  void error(const Sources& sources, Location location, std::string message, std::string note = {});
  void warning(const Sources& sources, Location location, std::string message,
               std::string note = {});

  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }
  [[nodiscard]] std::size_t error_count() const { return errors_; }
  [[nodiscard]] std::size_t warning_count() const { return warnings_; }
  [[nodiscard]] bool failed() const { return errors_ > 0; }

  // Whether more errors would go unreported, so that a stage may as well stop.
  [[nodiscard]] bool is_full() const;

 private:
  std::vector<Diagnostic> all_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

}  // namespace jitcode
