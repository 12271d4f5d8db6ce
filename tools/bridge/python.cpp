#include <jitcode/tools/bridge/python.hpp>

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <system_error>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_split.h>
#include <nlohmann/json.hpp>

#include <jitcode/ir/diagnostic.hpp>

namespace jitcode::bridge {
namespace {

constexpr int kRefusedByLauncher = 2;

[[noreturn]] void fail(std::string message, std::string note) {
  throw Failure{
      render({.file = "jitcode", .message = std::move(message), .note = std::move(note)})};
}

std::string find_launcher() {
  const char* const moved = std::getenv("JITCODE_BRIDGE");
  const auto launcher =
      std::filesystem::path(moved != nullptr ? moved : JITCODE_BRIDGE_FOLDER) / "python.sh";
  if (std::error_code unreadable; !std::filesystem::exists(launcher, unreadable))
    fail("there is no " + launcher.native(), "set $JITCODE_BRIDGE to jitcode's bridge/ folder");
  return launcher.native();
}

// RPython's messages run over many lines: the first goes above the user's line, the rest below.
std::string render_error(const Json& error) {
  const std::vector<std::string> lines = absl::StrSplit(to_bytes(error.at("message")), '\n');
  const std::string file = to_bytes(error.at("file"));
  Sources sources;
  sources.add(file.empty() ? "jitcode" : file,
              file.empty() ? "" : to_text(read_file(file).value_or("")));
  Location location = {0, error.at("line").get<std::uint32_t>(), 1};
  location.column += static_cast<std::uint32_t>(sources.line(location).find_first_not_of(" \t"));
  std::string text = render(make_diagnostic(Severity::error, sources, location, lines[0]));
  for (std::size_t line = 1; line < lines.size(); ++line) text += printable(lines[line]) + '\n';
  return text;
}

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

}  // namespace

Python::Python() {
  std::array<std::string, 4> words = {"/bin/sh", find_launcher(), "-m", "jitcode_bridge"};
  const std::array<char*, 5> argv = {words[0].data(), words[1].data(), words[2].data(),
                                     words[3].data(), nullptr};
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot start Python");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  const int error = posix_spawn(&process_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  channel_ = error == 0 ? ::fdopen(ends[0], "r") : nullptr;
  if (channel_ == nullptr) {
    ::close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start Python");
  }
}

Python::~Python() {
  std::ignore = std::fclose(channel_);
  wait();
}

int Python::wait() {
  int status = 0;
  if (process_ != 0) ::waitpid(std::exchange(process_, 0), &status, 0);
  return status;
}

Json Python::ask(const Json& request) {
  char* line = nullptr;
  std::size_t room = 0;
  const absl::Cleanup release = [&] { std::free(line); };
  if (!send_all(::fileno(channel_), request.dump() + '\n') ||
      ::getline(&line, &room, channel_) < 0) {
    const int status = wait();
    if (WIFEXITED(status) && WEXITSTATUS(status) == kRefusedByLauncher) throw Failure{};
    fail(WIFSIGNALED(status) ? "Python was ended by signal " + std::to_string(WTERMSIG(status))
                             : "Python ended with no answer",
         {});
  }
  Json answer = Json::parse(line, nullptr, false);
  if (!answer.is_object()) fail("Python wrote something that is no answer", line);
  if (answer.contains("error")) throw Failure{render_error(answer["error"])};
  return answer;
}

std::string from_bytes(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    if (code >= 0x80) text += static_cast<char>(0xC0 | (code >> 6));
    text += static_cast<char>(code >= 0x80 ? code & 0xBF : code);
  }
  return text;
}

std::string to_bytes(const Json& text) {
  std::string bytes;
  unsigned high_bits = 0;
  for (const char unit : text.get_ref<const std::string&>()) {
    const auto code = static_cast<unsigned char>(unit);
    if (code >= 0xC0) {
      high_bits = (code & 3U) << 6;
    } else {
      bytes += static_cast<char>(code >= 0x80 ? high_bits | (code & 0x3FU) : code);
    }
  }
  return bytes;
}

}  // namespace jitcode::bridge
