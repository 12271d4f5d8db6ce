// The text that a module was read from, and positions in it.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/statusor.h>

namespace jitcode {

struct Location {
  std::uint32_t file = 0;
  std::uint32_t line = 0;    // from 1; 0 means the file as a whole
  std::uint32_t column = 0;  // in bytes, from 1

  [[nodiscard]] Location at_column(std::uint32_t other) const { return {file, line, other}; }
};

class Sources {
 public:
  struct File {
    std::string name;
    std::string text;  // empty when the module came from a .jcb file
  };

  // Views into a file's text stay valid for as long as the Sources do, moves included.
  std::uint32_t add(std::string name, std::string text);

  [[nodiscard]] const File& operator[](std::uint32_t file) const { return files_[file]; }
  [[nodiscard]] std::size_t size() const { return files_.size(); }

  // The line at `location`, or nothing if the text is not at hand.
  [[nodiscard]] std::string_view line(Location location) const;

 private:
  std::deque<File> files_;
};

// The bytes of a file; "-" is standard input.
absl::StatusOr<std::string> read_file(const std::filesystem::path& path);

// Saved bytes as UTF-8 with "\n" line ends, no byte order mark, and outside quotes no blank but
// the space.
std::string to_text(std::string bytes);

}  // namespace jitcode
