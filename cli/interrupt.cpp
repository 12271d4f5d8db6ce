#include <jitcode/cli/interrupt.hpp>

#include <unistd.h>

#include <string_view>
#include <tuple>

#include <jitcode/cli/command_line.hpp>

namespace jitcode::cli {
namespace {

// A signal handler can reach nothing but globals.
// NOLINTBEGIN(*-avoid-non-const-global-variables)
std::atomic<bool> is_awaited;
std::atomic<bool> has_come;
// NOLINTEND(*-avoid-non-const-global-variables)

void on_interrupt(int /*signal*/) {
  if (is_awaited && !has_come.exchange(true)) return;
  constexpr std::string_view kMessage = "jitcode: interrupted\n";
  std::ignore = ::write(STDERR_FILENO, kMessage.data(), kMessage.size());
  ::_exit(static_cast<int>(Exit::trap));
}

}  // namespace

void handle_interrupts() {
  // A shell starts a background job with it ignored.
  if (std::signal(SIGINT, on_interrupt) == SIG_IGN) std::ignore = std::signal(SIGINT, SIG_IGN);
}

OrderlyStop::OrderlyStop() { is_awaited = true; }
OrderlyStop::~OrderlyStop() { is_awaited = false; }
const std::atomic<bool>& OrderlyStop::flag() { return has_come; }

Uninterrupted::Uninterrupted() {
  sigset_t ending;
  ::sigemptyset(&ending);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) ::sigaddset(&ending, signal);
  ::pthread_sigmask(SIG_BLOCK, &ending, &before_);
}

Uninterrupted::~Uninterrupted() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

}  // namespace jitcode::cli
