// The directives that give a suite's tests their inputs: types, bindings, objects and stubs.
#pragma once

#include <string>
#include <vector>

#include <jitcode/tools/scaffold/path.hpp>

namespace jitcode::scaffold {

// Each string is whole lines.
struct SetUp {
  struct Test {
    std::string objects;
    std::vector<Literal> arguments;
    std::string givens;
    std::vector<std::string> watched;  // the named objects that it could change
  };

  std::string types;
  std::string descrs;
  std::string constants;
  std::string tokens;
  std::string callees;
  std::vector<Test> tests;
};

SetUp write_set_up(const Code& code, const Inputs& inputs, const std::vector<Path>& tests);

}  // namespace jitcode::scaffold
