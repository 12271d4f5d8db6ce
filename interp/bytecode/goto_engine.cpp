// Computed goto over the compact bytecode: each op ends in an indirect jump of its own.
#include <jitcode/interp/bytecode/step.hpp>

// The addresses of labels are an extension of GCC and Clang.
#pragma GCC diagnostic ignored "-Wpedantic"

namespace jitcode {
namespace {

class GotoEngine final : public BytecodeEngine {
 public:
  using BytecodeEngine::BytecodeEngine;

 private:
  // NOLINTNEXTLINE(readability-function-size)
  void loop(const BytecodeCursor& start) override {
    BytecodeCursor cursor = start;
    static const auto labels = ({
      std::array<const void*, kOpCount> by_opcode{};
#define JITCODE_OP_GROUP(title)
#define JITCODE_OP(number, name, ...) by_opcode[number] = &&run_##name;
#include <jitcode/ir/ops.def>
      by_opcode;
    });
    goto* labels[*cursor.pc];

#define JITCODE_OP_GROUP(title)
#define JITCODE_OP(number, name, ...)                      \
  run_##name : if (!step<Op::name>(*this, cursor)) return; \
  goto* labels[*cursor.pc];
#include <jitcode/ir/ops.def>
  }
};

}  // namespace

std::unique_ptr<Engine> make_goto_engine(Cpu& cpu, const EngineOptions& options) {
  return std::make_unique<GotoEngine>(cpu, options);
}

}  // namespace jitcode
