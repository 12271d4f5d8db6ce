// Each op of one run, with what it was given and what came of it, in the values that a port knows.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <jitcode/tools/bridge/rpython_encoding.hpp>

namespace jitcode::bridge {

class Transcript final : public Observer {
 public:
  static constexpr std::size_t kMostOps = 2'000'000;

  struct Entry {
    Position position;
    const EncodedOp* op = nullptr;
    std::vector<Int> values;
    std::optional<Int> result;
    Int exception = 0;
    std::uint32_t next = kNone;  // where its frame went on, in RPython's code
    std::size_t end = 0;         // the first entry after those of its callees
  };

  explicit Transcript(const RPythonEncoding& encoding) : encoding_(&encoding) {}

  // Once the machine is reset.
  void start(Cpu& cpu);
  // With the exception that ended the run, or NULL.
  void finish(Ref exception);

  Int number_of(Value value);

  void on_op(const Cpu& cpu, const FrameView& frame) override;
  void on_result(const Cpu& cpu, Value result) override;
  void on_catch(const Cpu& cpu, const FrameView& frame, Ref exception) override;

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] bool is_whole() const { return entries_.size() < kMostOps; }

 private:
  void close_from(std::size_t depth, Int exception);

  const RPythonEncoding* encoding_;
  Cpu* cpu_ = nullptr;
  std::vector<Entry> entries_;
  std::vector<std::size_t> open_;  // the last entry of each frame

  std::deque<Root> new_objects_;
  absl::flat_hash_map<Word, Int> numbers_;  // as of `collections_`
  std::optional<std::uint64_t> collections_;
};

}  // namespace jitcode::bridge
