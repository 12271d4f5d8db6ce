#include <jitcode/ir/diagnostic.hpp>

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <boost/locale/utf.hpp>

#include <jitcode/ir/limits.hpp>

namespace jitcode {
namespace {

// A real dump has lines of several hundred bytes; show the part around the caret.
constexpr std::size_t kBytesBeforeCaret = 100;
constexpr std::size_t kBytesAfterCaret = 100;
constexpr std::size_t kMessageBytes = 600;

bool starts_character(char byte) { return (static_cast<std::uint8_t>(byte) & 0xC0) != 0x80; }

std::size_t character_count(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::string clipped(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return printable(text);
  while (bytes > 0 && !starts_character(text[bytes])) --bytes;
  return printable(text.substr(0, bytes)) + "...";
}

std::string excerpt_with_caret(std::string_view line, std::size_t caret) {
  std::size_t start = caret > kBytesBeforeCaret ? caret - kBytesBeforeCaret : 0;
  while (start > 0 && !starts_character(line[start])) --start;
  const std::string before =
      (start > 0 ? "..." : "") + printable(line.substr(start, caret - start));
  return fmt::format("{}{}\n{}^\n", before, clipped(line.substr(caret), kBytesAfterCaret),
                     std::string(character_count(before), ' '));
}

bool is_control(std::uint32_t code) {
  const bool reorders_text =
      (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders_text;
}

}  // namespace

std::string printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string shown;
  for (const char* at = text.begin(); at != text.end();) {
    const char* next = at;
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    if (code == utf::illegal || code == utf::incomplete || is_control(code)) {
      shown += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(*at));
      next = at + 1;
    } else {
      shown.append(at, next);
    }
    at = next;
  }
  return shown;
}

Diagnostic make_diagnostic(Severity severity, const Sources& sources, Location location,
                           std::string message, std::string note) {
  return {.severity = severity,
          .file = sources[location.file].name,
          .line = location.line,
          .column = location.column,
          .excerpt = std::string(sources.line(location)),
          .message = std::move(message),
          .note = std::move(note)};
}

Diagnostic unreadable(const std::filesystem::path& path, const absl::Status& status) {
  return {.file = path.string(),
          .message = "cannot read this file: " + std::string(status.message())};
}

std::string render(const Diagnostic& diagnostic) {
  constexpr std::array kSeverityNames = {"error", "warning", "trap", "limit", "uncaught exception",
                                         "failed"};
  const std::string_view line = diagnostic.excerpt;
  const std::size_t caret = std::min<std::size_t>(std::max(diagnostic.column, 1U) - 1, line.size());

  std::string text = printable(diagnostic.file);
  if (diagnostic.line > 0) {
    const std::size_t column =
        line.empty() ? diagnostic.column : character_count(line.substr(0, caret)) + 1;
    text += fmt::format(":{}:{}", diagnostic.line, column);
  }
  text +=
      fmt::format(": {}: {}\n", kSeverityNames.at(static_cast<std::size_t>(diagnostic.severity)),
                  clipped(diagnostic.message, kMessageBytes));
  if (!line.empty()) text += excerpt_with_caret(line, caret);
  if (!diagnostic.note.empty()) {
    text += fmt::format("note: {}\n", clipped(diagnostic.note, kMessageBytes));
  }
  return text;
}

void Diagnostics::add(Diagnostic diagnostic) {
  std::size_t& count = diagnostic.severity == Severity::warning ? warnings_ : errors_;
  if (count++ < limits::kErrors) all_.push_back(std::move(diagnostic));
}

// Finding a line takes a scan of its file, so those that would be dropped are only counted.
void Diagnostics::error(const Sources& sources, Location location, std::string message,
                        std::string note) {
  if (errors_++ >= limits::kErrors) return;
  all_.push_back(
      make_diagnostic(Severity::error, sources, location, std::move(message), std::move(note)));
}

void Diagnostics::warning(const Sources& sources, Location location, std::string message,
                          std::string note) {
  if (warnings_++ >= limits::kErrors) return;
  all_.push_back(
      make_diagnostic(Severity::warning, sources, location, std::move(message), std::move(note)));
}

bool Diagnostics::is_full() const { return errors_ >= limits::kErrors; }

}  // namespace jitcode
