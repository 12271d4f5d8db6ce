// The Python 2 process that runs bridge/ inside RPython. It answers one JSON request at a time.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include <jitcode/tools/bridge/process.hpp>

namespace jitcode::bridge {

using Json = nlohmann::json;

class Python {
 public:
  // Sets RPython up first, if this is its first use.
  Python();

  // Throws Failure.
  Json ask(const Json& request);

  // RPython keeps every type that it has made, so now and then this starts a new process.
  void prepare_for_module();

 private:
  void start();

  std::optional<Process> process_;
  std::size_t modules_ = 0;
};

// JSON holds only Unicode, so bytes travel as the code points of Latin-1.
std::string from_bytes(std::string_view bytes);
std::string to_bytes(const Json& text);

}  // namespace jitcode::bridge
