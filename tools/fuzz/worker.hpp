// A copy of this process that answers requests, so that a crash or an endless loop in the code
// under test is a finding and not the end of the search. The copy has only the thread that
// made it, so it must not print or take a lock.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <string>

namespace jitcode::fuzz {

// Ctrl-C reached a worker.
struct Interrupted {};

class Worker {
 public:
  // Runs in the copy. A bridge::Failure that it throws is thrown again by `receive`.
  using Serve = std::function<std::string(const std::string& request)>;

  struct Reply {
    bool has_died = false;
    std::string text;  // the answer, or how it died
  };

  explicit Worker(Serve serve) : serve_(std::move(serve)) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  // Makes the copy, if there is none.
  void send(const std::string& request);
  Reply receive();

  // The next request then goes to a new copy.
  void stop();

  // In the copy: ends it once it has computed for this long from now.
  static void allow(std::chrono::seconds time);

 private:
  void start();
  [[noreturn]] void serve_for_ever() const noexcept;

  Serve serve_;
  pid_t process_ = 0;
  int socket_ = -1;
};

}  // namespace jitcode::fuzz
