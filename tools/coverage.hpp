// Which ops the tests ran. Stubs, -live- and `unreachable` are not counted, and a jitcode that
// several files include is counted once.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <jitcode/interp/observer.hpp>

namespace jitcode {

// Watches the runs of one program.
class CoverageObserver final : public Observer {
 public:
  explicit CoverageObserver(const Bytecode& bytecode);

  void on_op(const Cpu& /*cpu*/, const FrameView& frame) override {
    ran_[frame.position.jitcode][frame.position.offset] = true;
  }

  [[nodiscard]] bool ran(Position position) const {
    return ran_[position.jitcode][position.offset];
  }

 private:
  std::vector<std::vector<bool>> ran_;
};

class Coverage {
 public:
  struct Totals {
    std::size_t instructions = 0;
    std::size_t covered = 0;
    std::size_t exempt = 0;  // did not run, and an `.unreachable` says why
  };

  void add(const Bytecode& bytecode, const CoverageObserver& observed);

  [[nodiscard]] Totals totals() const;

  // A line for each jitcode, with the ops that did not run under it.
  [[nodiscard]] std::string report() const;

 private:
  struct Line {
    std::uint32_t offset = 0;
    std::string text;
    bool ran = false;
    std::string reason;
  };

  struct Unit {
    std::string file;
    std::vector<Line> lines;

    [[nodiscard]] Totals totals() const;
  };

  std::map<std::pair<std::string, std::string>, Unit> units_;  // by canonical path, and name
};

}  // namespace jitcode
