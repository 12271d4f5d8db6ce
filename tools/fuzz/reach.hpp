// What some runs have tried out.
#pragma once

#include <array>
#include <bitset>

#include <jitcode/interp/census.hpp>
#include <jitcode/interp/observer.hpp>
#include <jitcode/tools/fuzz/handler_list.hpp>

namespace jitcode::fuzz {

struct Reach {
  std::bitset<kOpCount> ops;
  std::bitset<kMostHandlers> handlers;
  std::array<std::uint64_t, 3> endings{};  // by Outcome::Status

  void add(const Census& census);
  Reach& operator+=(const Reach& other);
};

class OpCounter final : public Observer {
 public:
  explicit OpCounter(Reach& reach) : reach_(&reach) {}

  void on_op(const Cpu& cpu, const FrameView& frame) override {
    reach_->ops[cpu.program.bytecode.jitcodes[frame.position.jitcode].code[frame.position.offset]] =
        true;
  }
  void on_live() override { reach_->ops[static_cast<std::size_t>(Op::live)] = true; }

 private:
  Reach* reach_;
};

}  // namespace jitcode::fuzz
