// A function of an RPython program, and its export.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <jitcode/tools/bridge/python.hpp>

namespace jitcode::bridge {

struct RPythonProgram {
  std::filesystem::path file;
  std::string function = "main";
  std::vector<std::string> argument_types;  // none means that all are ints

  // From "prog.py" or "prog.py:function"; nothing for any other name.
  static std::optional<RPythonProgram> named_by(const std::string& name);
};

struct Export {
  std::string text;  // a module, whose entry is `main`
  std::vector<std::string> argument_types;
  std::vector<std::filesystem::path> sources;  // every file that went into it
};

// From the cache, unless a source has changed.
Export export_program(Python& python, const RPythonProgram& program);

// Always anew, since `python` keeps the graphs to run them.
Export load_into_llinterpreter(Python& python, const RPythonProgram& program);

}  // namespace jitcode::bridge
