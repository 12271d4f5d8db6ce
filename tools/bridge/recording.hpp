// One run of ours, as another is compared with it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include <jitcode/tools/bridge/oracle.hpp>
#include <jitcode/tools/bridge/snapshot.hpp>
#include <jitcode/tools/listings.hpp>

namespace jitcode::bridge {

// How much of a stub's arguments, and of the object that an op stored into, is compared.
inline constexpr std::size_t kCellsPerCall = 64;
inline constexpr std::size_t kCellsPerStore = 32;

// Ends a list of calls, so that no list is the start of another.
inline constexpr const char* kNoMoreCalls = "no more calls";

// What a stub, or a native that RPython has no helper for, gave to one call.
struct Answer {
  struct Block {
    Int address = 0;
    std::optional<std::string> hex;  // none if it is freed
  };

  const Function* function = nullptr;
  bool is_given = false;       // not if no case of a stub matched
  std::optional<Datum> value;  // none if it is an object that only our heap has
  bool raises = false;
  bool is_of_native = false;
  std::vector<Block> raw_blocks;  // those that a native's arguments and result point into
};

struct Recording {
  Outcome outcome;
  std::vector<Value> roots;  // the result, the refs that were passed, and each prebuilt object
  std::vector<std::string> stub_calls;
  std::vector<Answer> answers;
  std::size_t first_prebuilt = 0;  // among the roots

  // Such as "the result.items[2]".
  [[nodiscard]] std::string name_of(const Cpu& cpu, const Snapshot::Path& path) const;
};

// Sets the outcome and the roots, whose refs are good until the machine's next run.
void run_from_fresh_heap(Machine& machine, const Input& input, Recording& recording);

// The same, with the calls of stubs and of the `replayed` natives.
Recording record(Machine& machine, const Input& input,
                 const absl::flat_hash_set<const Function*>& replayed);

// In the heaps, or else in the calls of stubs.
std::optional<Difference> first_difference(const Cpu& cpu, const Recording& recording,
                                           const Cpu& other_cpu, const Recording& other);

std::vector<Value> arguments_of_call(const Cpu& cpu);

Answer::Block raw_block_at(const Cpu& cpu, Int address);

// The register that holds the object which this op writes to, if it writes to one.
std::optional<Register> stored_into(const Instruction& instruction);

// Counts the ops that run, and if asked notes what each did.
class StepRecorder final : public Observer {
 public:
  struct Step {
    Position position;
    std::string effect;        // its result, or the object that it stored into
    std::uint64_t number = 0;  // as a Tracer counts
  };

  explicit StepRecorder(const Bytecode& bytecode) : listings_(bytecode) {}

  // With a `heap`, the steps of the next run on it are kept.
  void start(Heap* heap = nullptr);

  void on_op(const Cpu& cpu, const FrameView& frame) override;
  void on_result(const Cpu& cpu, Value result) override;
  void on_catch(const Cpu& /*cpu*/, const FrameView& /*frame*/, Ref /*exception*/) override {
    ++count_;
  }

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

 private:
  Listings listings_;
  Heap* heap_ = nullptr;
  std::uint64_t count_ = 0;
  std::vector<Step> steps_;
  std::optional<Root> target_;
};

}  // namespace jitcode::bridge
