// The part of a scenario that follows from the dump's text alone, with no run: how it gets at the
// dump and its real callees, and what its arrays hold.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include <jitcode/tools/scaffold/scaffold.hpp>

namespace jitcode::scaffold {

// Each string is whole lines.
struct Subject {
  std::string includes;
  std::string copy;  // of the jitcodes, where they cannot be included
  std::string array_types;
  std::string array_descrs;
  std::set<std::string> ambiguous;  // callees that could be any of several dumps
};

Subject describe_subject(const Bytecode& dump, const Request& request);

}  // namespace jitcode::scaffold
