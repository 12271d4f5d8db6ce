// The checks that need nothing but the values at hand. The Cpu is a Checker that turns a failure
// into a fault. A Checker by itself only notes it, which costs a branch: that lets the threaded
// engine inline an op, and run it again on the Cpu if it has to.
#pragma once

#include <jitcode/heap/object.hpp>
#include <jitcode/runtime/trap.hpp>

namespace jitcode {

class Cpu;

class Checker {
 public:
  Checker() = default;

  bool check(bool holds, Trap trap, const char* message) {
    if (holds) [[likely]]
      return true;
    has_failed_ = true;
    if (cpu_ != nullptr) report(*cpu_, trap, message);
    return false;
  }

  // Whether `ref` is a value that a result may depend on.
  bool check_known(Ref ref) {
    if (!ref.is_unknown()) [[likely]]
      return true;
    has_failed_ = true;
    if (cpu_ != nullptr) report_unknown(*cpu_, ref);
    return false;
  }

  [[nodiscard]] bool has_failed() const { return has_failed_; }

 protected:
  explicit Checker(Cpu& cpu) : cpu_(&cpu) {}

 private:
  [[gnu::cold]] static void report(Cpu& cpu, Trap trap, const char* message);
  [[gnu::cold]] static void report_unknown(Cpu& cpu, Ref ref);

  Cpu* cpu_ = nullptr;
  bool has_failed_ = false;
};

}  // namespace jitcode
