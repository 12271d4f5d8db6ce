#include <jitcode/tools/bridge/port.hpp>

#include <sys/wait.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace jitcode::bridge {

Json Port::ask(const Json& message) {
  if (!process_)
    process_.emplace(std::vector<std::string>{"-c", options_.command}, options_.patience);
  const std::optional<std::string> line =
      process_->ask(message.dump(-1, ' ', true, Json::error_handler_t::replace));
  if (line) {
    Json answer = Json::parse(*line, nullptr, false);
    if (!answer.is_object()) reject(*line);
    return answer;
  }
  const bool has_hung = process_->took_too_long();
  const int status = process_->end();
  restart();
  constexpr int kCannotExecute = 126;
  constexpr int kNotFound = 127;
  if (WIFEXITED(status) &&
      (WEXITSTATUS(status) == kCannotExecute || WEXITSTATUS(status) == kNotFound))
    fail(fmt::format("cannot run `{}`", options_.command), "--against takes a shell command");
  throw Silence{has_hung ? fmt::format("gave no answer in {} s", options_.patience.count())
                         : describe_ending(status)};
}

void Port::restart() {
  process_.reset();
  has_module = false;
}

void Port::reject(const std::string& line) const {
  constexpr std::size_t kMostShown = 200;
  fail(fmt::format("`{}` wrote a line that is no answer: {}", options_.command,
                   line.substr(0, kMostShown)),
       "docs/ports.md gives the protocol; anything else goes to standard error");
}

}  // namespace jitcode::bridge
