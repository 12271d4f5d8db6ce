// Another program, which reads lines on its standard input and writes lines on its standard output.
#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jitcode::bridge {

// The other side could not be started, or refused its input.
struct Failure {
  std::string report;  // ready to print; empty if the process has told the user itself
};

[[noreturn]] void fail(std::string message, std::string note = {});

class Process {
 public:
  using Patience = std::optional<std::chrono::milliseconds>;

  // Runs `/bin/sh` with these arguments. With a `patience`, it leads a process group of its own, so
  // that it can be ended with all that it started.
  explicit Process(std::vector<std::string> arguments, Patience patience = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { end(); }

  // Sends a line and gives the next that comes. Nothing if it ended, or took too long.
  std::optional<std::string> ask(const std::string& line);

  // Closes its input, and gives its status as `waitpid` does.
  int end();
  [[nodiscard]] bool took_too_long() const { return took_too_long_; }

 private:
  pid_t process_ = 0;
  int socket_ = -1;
  Patience patience_;
  std::string received_;
  bool took_too_long_ = false;
};

std::array<int, 2> make_socket_pair();
bool send_all(int socket, std::string_view bytes);
int wait_for(pid_t process);

// "ended with status 1", or "was ended by signal 11 (Segmentation fault)".
std::string describe_ending(int status);

}  // namespace jitcode::bridge
