#include <jitcode/tools/bridge/process.hpp>

#include <spawn.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include <jitcode/ir/diagnostic.hpp>
#include <jitcode/ir/limits.hpp>

namespace jitcode::bridge {
namespace {

void limit_waiting(int socket, std::chrono::milliseconds patience) {
  const timeval time = {patience.count() / 1000, patience.count() % 1000 * 1000};
  for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO})
    ::setsockopt(socket, SOL_SOCKET, direction, &time, sizeof time);
}

}  // namespace

void fail(std::string message, std::string note) {
  throw Failure{
      render({.file = "jitcode", .message = std::move(message), .note = std::move(note)})};
}

Process::Process(std::vector<std::string> arguments, Patience patience) : patience_(patience) {
  arguments.insert(arguments.begin(), "/bin/sh");
  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t index = 0; index < arguments.size(); ++index)
    argv[index] = arguments[index].data();
  const std::array<int, 2> ends = make_socket_pair();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (patience) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawn(&process_, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  if (error != 0) {
    ::close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start /bin/sh");
  }
  socket_ = ends[0];
  if (patience) limit_waiting(socket_, *patience);
}

std::optional<std::string> Process::ask(const std::string& line) {
  bool is_open = send_all(socket_, line + '\n');
  std::size_t end = received_.find('\n');
  std::array<char, std::size_t{16} * 1024> piece;  // NOLINT(*-member-init): recv() fills it
  while (is_open && end == std::string::npos) {
    errno = 0;
    const ssize_t count = ::recv(socket_, piece.data(), piece.size(), 0);
    if (count < 0 && errno == EINTR) continue;
    is_open = count > 0 && (!patience_ || received_.size() < limits::kFileBytes);
    if (!is_open) break;
    const std::size_t searched = received_.size();
    end = received_.append(piece.data(), static_cast<std::size_t>(count)).find('\n', searched);
  }
  if (!is_open) {
    took_too_long_ = errno == EAGAIN;
    return std::nullopt;
  }
  std::string answer = received_.substr(0, end);
  received_.erase(0, end + 1);
  return answer;
}

int Process::end() {
  if (process_ == 0) return 0;
  if (patience_) {
    // It gets a moment to finish by itself, which shows as the end of its output.
    ::shutdown(socket_, SHUT_WR);
    limit_waiting(socket_, std::chrono::milliseconds(took_too_long_ ? 1 : 1000));
    std::array<char, 256> unwanted{};
    ::recv(socket_, unwanted.data(), unwanted.size(), MSG_WAITALL);
    ::kill(-process_, SIGKILL);
  }
  ::close(socket_);
  return wait_for(std::exchange(process_, 0));
}

std::array<int, 2> make_socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot talk to another process");
  return ends;
}

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

int wait_for(pid_t process) {
  int status = 0;
  while (::waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

std::string describe_ending(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("ended with status {}", WEXITSTATUS(status));
  return fmt::format("was ended by signal {} ({})", WTERMSIG(status),
                     ::strsignal(WTERMSIG(status)));
}

}  // namespace jitcode::bridge
