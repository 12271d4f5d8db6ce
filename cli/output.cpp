#include <jitcode/cli/output.hpp>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include <jitcode/cli/interrupt.hpp>
#include <jitcode/ir/limits.hpp>

namespace jitcode::cli {
namespace {

namespace fs = std::filesystem;

void write_to(std::FILE* file, std::string_view bytes, std::string_view name) {
  if (file == nullptr || std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() ||
      std::fflush(file) != 0) {
    throw std::system_error(errno, std::generic_category(), fmt::format("cannot write {}", name));
  }
}

void write_in_place(const fs::path& path, std::string_view bytes, std::string_view name) {
  std::FILE* const file = std::fopen(path.c_str(), "wbe");
  const absl::Cleanup close = [file] {
    if (file != nullptr) std::ignore = std::fclose(file);
  };
  write_to(file, bytes, name);
}

}  // namespace

void print_result(std::string_view text) { write_to(stdout, text, "the output"); }
void print_message(std::string_view text) { write_to(stderr, text, "the output"); }

void print_diagnostics(const Diagnostics& diagnostics) {
  std::array<std::size_t, 2> counts = {};  // errors, and warnings
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (++counts.at(diagnostic.severity == Severity::warning ? 1 : 0) <= limits::kErrorsShown)
      print_message(render(diagnostic));
  }
  if (std::max(counts[0], counts[1]) > limits::kErrorsShown)
    print_message("note: only the first of these are shown\n");
}

void print_program_output(std::string_view bytes) {
  if (::isatty(STDOUT_FILENO) == 0) {
    print_result(bytes);
    return;
  }
  while (!bytes.empty()) {
    const std::size_t end = std::min(bytes.find_first_of("\n\t"), bytes.size());
    print_result(printable(bytes.substr(0, end)).append(bytes.substr(end, 1)));
    bytes.remove_prefix(std::min(end + 1, bytes.size()));
  }
}

Exit refuse(std::string message, std::string note) {
  // If even this cannot be written, the exit status is all that is left.
  std::ignore = std::fputs(
      render({.file = "jitcode", .message = std::move(message), .note = std::move(note)}).c_str(),
      stderr);
  return Exit::bad_input;
}

bool spares_inputs(const fs::path& output, std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    if (std::error_code absent; fs::equivalent(input, output, absent)) {
      refuse(fmt::format("`{}` is an input, and would be lost", output.native()),
             "name another file with -o");
      return false;
    }
  }
  return true;
}

void write_file(const fs::path& path, std::string_view bytes) {
  if (path == "-") {
    print_result(bytes);
    return;
  }
  // A device or a pipe must not be replaced.
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    write_in_place(path, bytes, path.native());
    return;
  }
  const fs::path target = fs::weakly_canonical(path);
  const fs::path draft = fmt::format("{}.{}.tmp", target.native(), ::getpid());
  const Uninterrupted whole;
  const absl::Cleanup discard = [&] {
    std::error_code already_renamed;
    fs::remove(draft, already_renamed);
  };
  write_in_place(draft, bytes, path.native());
  fs::rename(draft, target);
}

}  // namespace jitcode::cli
