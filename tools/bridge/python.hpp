// The Python 2 process that runs bridge/ inside RPython. It answers one JSON request at a time.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace jitcode::bridge {

using Json = nlohmann::json;

// RPython could not be started, or refused its input.
struct Failure {
  std::string report;  // ready to print; empty if the process has told the user itself
};

class Python {
 public:
  // Sets RPython up first, if this is its first use.
  Python();
  Python(const Python&) = delete;
  Python& operator=(const Python&) = delete;
  ~Python();

  // Throws Failure.
  Json ask(const Json& request);

 private:
  int wait();

  pid_t process_ = 0;
  std::FILE* channel_ = nullptr;
};

// JSON holds only Unicode, so bytes travel as the code points of Latin-1.
std::string from_bytes(std::string_view bytes);
std::string to_bytes(const Json& text);

}  // namespace jitcode::bridge
