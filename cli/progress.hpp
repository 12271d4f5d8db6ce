// Shows how long work is getting on: on one line of a terminal, and else now and then.
#pragma once

#include <chrono>
#include <string_view>

namespace jitcode::cli {

class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(std::string_view state);

  // Before anything else is printed.
  void clear();

 private:
  bool is_on_terminal_;
  bool is_showing_ = false;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace jitcode::cli
