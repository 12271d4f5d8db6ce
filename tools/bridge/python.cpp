#include <jitcode/tools/bridge/python.hpp>

#include <sys/wait.h>

#include <cstdlib>
#include <system_error>

#include <absl/strings/str_split.h>
#include <nlohmann/json.hpp>

#include <jitcode/ir/diagnostic.hpp>

namespace jitcode::bridge {
namespace {

constexpr int kRefusedByLauncher = 2;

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

}  // namespace

Python::Python() { start(); }

void Python::start() {
  process_.emplace(std::vector<std::string>{find_launcher(), "-m", "jitcode_bridge"});
}

void Python::prepare_for_module() {
  constexpr std::size_t kModulesPerProcess = 1000;
  if (++modules_ % kModulesPerProcess == 0) start();
}

Json Python::ask(const Json& request) {
  const std::optional<std::string> line = process_->ask(request.dump());
  if (!line) {
    const int status = process_->end();
    if (WIFEXITED(status) && WEXITSTATUS(status) == kRefusedByLauncher) throw Failure{};
    fail(WIFSIGNALED(status) ? "Python " + describe_ending(status) : "Python ended with no answer");
  }
  Json answer = Json::parse(*line, nullptr, false);
  if (!answer.is_object()) fail("Python wrote something that is no answer", *line);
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
