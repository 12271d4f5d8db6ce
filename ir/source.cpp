#include <jitcode/ir/source.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <boost/locale/encoding_utf.hpp>

#include <jitcode/ir/limits.hpp>

namespace jitcode {
namespace {

// What an editor, browser or word processor leaves between words, and the byte order mark of a
// file that was appended to another.
constexpr std::array<std::string_view, 13> kOtherBlanks = {
    "\t",     "\f",     "\v",     "\x1A",   "\u00A0", "\u2002", "\u2003",
    "\u2007", "\u2009", "\u200B", "\u202F", "\u3000", "\uFEFF"};

bool is_plain(std::string_view text) {
  std::uint8_t unusual = 0;  // with no early exit, this loop is vectorised
  for (const char byte : text)
    unusual |= static_cast<signed char>(byte) < ' ' && byte != '\n' ? 1 : 0;
  return unusual == 0;
}

std::string with_plain_blanks(std::string_view rest) {
  std::string text;
  for (char quote = 0; !rest.empty();) {
    const auto* const blank = std::ranges::find_if(
        kOtherBlanks, [&](std::string_view other) { return rest.starts_with(other); });
    if (quote == 0 && blank != kOtherBlanks.end()) {
      text += ' ';
      rest.remove_prefix(blank->size());
      continue;
    }
    const char first = rest.front();
    const bool escapes = quote != 0 && first == '\\' && rest.size() > 1 && rest[1] != '\n';
    if (first == '\n' || first == quote) {
      quote = 0;
    } else if (quote == 0 && (first == '"' || first == '\'' || first == '`')) {
      quote = first;
    }
    text += rest.substr(0, escapes ? 2 : 1);
    rest.remove_prefix(escapes ? 2 : 1);
  }
  return text;
}

}  // namespace

std::uint32_t Sources::add(std::string name, std::string text) {
  files_.push_back({std::move(name), std::move(text)});
  return static_cast<std::uint32_t>(files_.size() - 1);
}

std::string_view Sources::line(Location location) const {
  if (location.line == 0) return {};
  std::string_view rest = files_[location.file].text;
  for (std::uint32_t line = 1; line < location.line; ++line) {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos) return {};
    rest.remove_prefix(end + 1);
  }
  return rest.substr(0, rest.find('\n'));
}

absl::StatusOr<std::string> read_file(const std::filesystem::path& path) {
  const auto failure = [] { return absl::NotFoundError(std::generic_category().message(errno)); };
  const int file = path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return failure();
  const absl::Cleanup close = [file] { ::close(file); };

  // Read in pieces, since a pipe has no size to ask for.
  std::string bytes;
  std::array<char, std::size_t{64} * 1024> piece;  // NOLINT(*-member-init): read() fills it
  while (const ssize_t count = ::read(file, piece.data(), piece.size())) {
    if (count < 0) return failure();
    if (bytes.size() + static_cast<std::size_t>(count) > limits::kFileBytes) {
      return absl::ResourceExhaustedError(
          fmt::format("it is over the limit of {} MiB for one file", limits::kFileBytes >> 20));
    }
    bytes.append(piece.data(), static_cast<std::size_t>(count));
  }
  return bytes;
}

std::string to_text(std::string bytes) {
  if (is_plain(bytes)) return bytes;
  // PowerShell's `>` and Notepad's "Unicode" write UTF-16.
  const bool little_endian = bytes.starts_with("\xFF\xFE");
  if (little_endian || bytes.starts_with("\xFE\xFF")) {
    std::u16string units;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
      const auto first = static_cast<std::uint8_t>(bytes[at]);
      const auto second = static_cast<std::uint8_t>(bytes[at + 1]);
      units += static_cast<char16_t>(little_endian ? (second << 8) | first : (first << 8) | second);
    }
    bytes = boost::locale::conv::utf_to_utf<char>(units);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  absl::StrReplaceAll({{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}}, &bytes);
  return with_plain_blanks(bytes);
}

}  // namespace jitcode
