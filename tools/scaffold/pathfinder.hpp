// Runs the entry once, on the reference engine, with some choices for its inputs.
#pragma once

#include <memory>
#include <set>
#include <string>

#include <jitcode/tools/scaffold/path.hpp>

namespace jitcode::scaffold {

class Pathfinder {
 public:
  // `program` is that of `code`, and ends in kProbe. Its unknown constants are bound anew as each
  // run reaches them. The callees in `stubbed` get stubs even where a jitcode would fit.
  Pathfinder(const std::shared_ptr<Program>& program, const Code& code, Inputs& inputs,
             std::set<std::string> stubbed);
  Pathfinder(const Pathfinder&) = delete;
  Pathfinder& operator=(const Pathfinder&) = delete;
  ~Pathfinder();

  // `fixed` wins over `choices`.
  Path run(const Choices& choices, const Choices& fixed);

  // A measure of all the time that it has taken, and the same on any machine.
  [[nodiscard]] std::uint64_t work() const;

 private:
  class Follower;

  std::unique_ptr<Follower> follower_;
};

}  // namespace jitcode::scaffold
