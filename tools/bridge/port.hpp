// The user's own implementation, in a process that speaks the protocol of docs/ports.md.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include <jitcode/tools/bridge/python.hpp>

namespace jitcode::bridge {

struct PortOptions {
  std::string command;  // for the shell
  std::chrono::seconds patience{10};
};

class Port {
 public:
  // It ended or hung, which is a fault of the port and no fault of its user.
  struct Silence {
    std::string cause;
  };

  explicit Port(PortOptions options) : options_(std::move(options)) {}

  // Starts it if need be. Throws Silence; or Failure, if it cannot start or breaks the protocol.
  Json ask(const Json& message);

  // In the middle of a run, it would not understand the next.
  void restart();

  [[noreturn]] void reject(const std::string& line) const;

  bool has_module = false;  // the process has been sent that of the current oracle

 private:
  PortOptions options_;
  std::optional<Process> process_;
};

}  // namespace jitcode::bridge
