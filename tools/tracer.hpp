// Writes a line for each op that runs: where it is, the registers that it reads, and its result.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <jitcode/tools/listings.hpp>

namespace jitcode {

class Tracer final : public Observer {
 public:
  using Sink = std::function<void(const std::string& line)>;

  // The first `skip` ops are only counted.
  Tracer(const Bytecode& bytecode, Sink sink, std::uint64_t skip = 0)
      : listings_(bytecode), sink_(std::move(sink)), skip_(skip) {}

  void on_op(const Cpu& cpu, const FrameView& frame) override;
  void on_result(const Cpu& cpu, Value result) override;
  void on_catch(const Cpu& cpu, const FrameView& frame, Ref exception) override;

  // A line waits for its op's result; this lets the last one go.
  void flush();

  [[nodiscard]] std::uint64_t op_count() const { return count_; }

 private:
  void annotate(const std::string& text);

  Listings listings_;
  Sink sink_;
  std::uint64_t skip_;
  std::uint64_t count_ = 0;
  std::string line_;
  bool is_annotated_ = false;
};

}  // namespace jitcode
