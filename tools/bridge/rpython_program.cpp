#include <jitcode/tools/bridge/rpython_program.hpp>

#include <nlohmann/json.hpp>

namespace jitcode::bridge {
namespace {

Export request_export(Python& python, const char* command, const RPythonProgram& program) {
  const Json answer = python.ask({{"command", command},
                                  {"path", from_bytes(program.file.native())},
                                  {"function", from_bytes(program.function)},
                                  {"argument_types", program.argument_types}});
  Export exported = {to_bytes(answer.at("text")), answer.at("argument_types")};
  for (const auto& source : answer.at("sources").items())
    exported.sources.emplace_back(to_bytes(source.key()));
  return exported;
}

}  // namespace

std::optional<RPythonProgram> RPythonProgram::named_by(const std::string& name) {
  if (name.ends_with(".py")) return RPythonProgram{name};
  const std::size_t colon = name.rfind(':');
  if (colon == std::string::npos || !name.substr(0, colon).ends_with(".py") ||
      name.find('/', colon) != std::string::npos)
    return std::nullopt;
  return RPythonProgram{name.substr(0, colon), name.substr(colon + 1)};
}

Export export_program(Python& python, const RPythonProgram& program) {
  return request_export(python, "export", program);
}

Export load_into_llinterpreter(Python& python, const RPythonProgram& program) {
  return request_export(python, "load_program", program);
}

}  // namespace jitcode::bridge
