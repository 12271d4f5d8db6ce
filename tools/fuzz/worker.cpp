#include <jitcode/tools/fuzz/worker.hpp>

#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <optional>
#include <system_error>
#include <utility>

#include <jitcode/tools/bridge/process.hpp>

namespace jitcode::fuzz {
namespace {

// The last byte of a reply.
constexpr char kAnswered = 'a';
constexpr char kFailed = 'f';

bool receive_all(int socket, void* bytes, std::size_t size) {
  for (auto* rest = static_cast<char*>(bytes); size > 0;) {
    const ssize_t count = ::recv(socket, rest, size, 0);
    if (count <= 0) return false;
    rest += count;
    size -= static_cast<std::size_t>(count);
  }
  return true;
}

void send_message(int socket, const std::string& text) {
  const std::size_t size = text.size();
  bridge::send_all(socket, std::string(reinterpret_cast<const char*>(&size), sizeof size) + text);
}

std::optional<std::string> receive_message(int socket) {
  std::size_t size = 0;
  if (!receive_all(socket, &size, sizeof size)) return std::nullopt;
  std::string text(size, '\0');
  if (!receive_all(socket, text.data(), size)) return std::nullopt;
  return text;
}

}  // namespace

void Worker::start() {
  const std::array<int, 2> ends = bridge::make_socket_pair();
  const pid_t process = ::fork();
  if (process < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  process_ = process;
  socket_ = ends.at(process == 0 ? 1 : 0);
  ::close(ends.at(process == 0 ? 0 : 1));
  if (process == 0) serve_for_ever();
}

void Worker::serve_for_ever() const noexcept {
  std::ignore = std::signal(SIGINT, SIG_DFL);
  const rlimit no_core_file = {};
  ::setrlimit(RLIMIT_CORE, &no_core_file);
  while (const std::optional<std::string> request = receive_message(socket_)) {
    try {
      send_message(socket_, serve_(*request) + kAnswered);
    } catch (const bridge::Failure& failure) {
      send_message(socket_, failure.report + kFailed);
    }
  }
  ::_exit(0);
}

void Worker::send(const std::string& request) {
  if (process_ == 0) start();
  send_message(socket_, request);
}

Worker::Reply Worker::receive() {
  std::optional<std::string> text = receive_message(socket_);
  if (text) {
    const char ending = text->back();
    text->pop_back();
    if (ending == kFailed) throw bridge::Failure{*std::move(text)};
    return {false, *std::move(text)};
  }
  ::close(socket_);
  const int status = bridge::wait_for(std::exchange(process_, 0));
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) throw Interrupted{};
  const bool ran_out = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
  return {true, ran_out ? "does not end, whatever its fuel" : bridge::describe_ending(status)};
}

void Worker::stop() {
  if (process_ == 0) return;
  ::close(socket_);
  ::kill(process_, SIGKILL);
  bridge::wait_for(std::exchange(process_, 0));
}

void Worker::allow(std::chrono::seconds time) {
  const itimerval timer = {.it_value = {.tv_sec = time.count()}};
  ::setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace jitcode::fuzz
