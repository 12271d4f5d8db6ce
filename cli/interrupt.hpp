// Ctrl-C. It ends the program at once, with the status of a limit, unless one of these is alive.
#pragma once

#include <atomic>
#include <csignal>

namespace jitcode::cli {

void handle_interrupts();

// The first Ctrl-C only sets the flag, so that the command can say where it was.
class OrderlyStop {
 public:
  OrderlyStop();
  OrderlyStop(const OrderlyStop&) = delete;
  OrderlyStop& operator=(const OrderlyStop&) = delete;
  ~OrderlyStop();

  static const std::atomic<bool>& flag();
};

// Signals that would end the program wait.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();

 private:
  sigset_t before_{};
};

}  // namespace jitcode::cli
