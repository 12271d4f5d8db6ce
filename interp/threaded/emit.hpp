// A lowered Routine becomes threaded code.
#pragma once

#include <memory>
#include <vector>

#include <jitcode/interp/census.hpp>
#include <jitcode/interp/threaded/choose_forms.hpp>

namespace jitcode::threaded {

struct Code;

// What only slow paths need to know about a step.
struct Site {
  Node node;  // with slots in place of variables
  const Code* code = nullptr;
  PerKind<Slot> accumulated{};  // what the accumulators hold before it
  std::vector<Slot> roots;      // the refs that are needed after it, its result aside
  std::vector<const Step*> jump_table;
};

// Its steps point into it, so it stays where it is.
struct Code {
  std::vector<Step> steps;
  std::vector<Site> sites;
  std::vector<InlinedCall> inlined_calls;
  Slot frame_size = 0;  // where a callee's frame starts
  Slot raised = 0;
  Census::Tally* tallies = nullptr;  // by step, if there is a census

  // How many frames of the source lie between this one and a callee of `call`, the latter included.
  [[nodiscard]] std::uint32_t depth_of(const Node& call) const {
    return 1 + (call.inlined_at == kNone ? 0 : inlined_calls[call.inlined_at].depth);
  }
};

std::vector<Fusion> choose_handlers(const Lowerer& lowerer, const Choices& choices);

// `choices` are those for `routine`. A direct call leads to `unlinked` until the engine links it.
std::unique_ptr<Code> emit(const Lowerer& lowerer, Routine routine, const Choices& choices,
                           const Step& unlinked);

}  // namespace jitcode::threaded
