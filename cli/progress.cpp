#include <jitcode/cli/progress.hpp>

#include <unistd.h>

#include <cstdio>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include <jitcode/cli/output.hpp>

namespace jitcode::cli {

Progress::Progress() : is_on_terminal_(::isatty(STDERR_FILENO) != 0) {}

void Progress::show(std::string_view state) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_ < std::chrono::milliseconds(is_on_terminal_ ? 200 : 10'000)) return;
  last_ = now;
  is_showing_ = is_on_terminal_;
  print_message(is_on_terminal_ ? fmt::format("\r{}\x1b[K", state) : fmt::format("{}\n", state));
}

void Progress::clear() {
  if (std::exchange(is_showing_, false)) std::ignore = std::fputs("\r\x1b[K", stderr);
}

}  // namespace jitcode::cli
