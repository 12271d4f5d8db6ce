// The reference engine: a `switch` over the compact bytecode, one dispatch for each op.
#include <jitcode/interp/bytecode/step.hpp>

namespace jitcode {
namespace {

class SwitchEngine final : public Engine {
 public:
  SwitchEngine(Cpu& cpu, const EngineOptions& options)
      : cpu_(&cpu), observer_(options.observer), frames_(cpu, options) {}

  Flow run(std::uint32_t jitcode, std::optional<std::uint32_t> start) override {
    if (observer_ != nullptr) {
      loop<true>(frames_.start(jitcode, start));
    } else {
      loop<false>(frames_.start(jitcode, start));
    }
    return frames_.outcome();
  }

  [[nodiscard]] std::vector<Position> backtrace() const override { return frames_.backtrace(); }
  [[nodiscard]] Position origin() const override { return frames_.origin(); }

 private:
  template <bool kIsObserved>
  void loop(BytecodeCursor cursor) {
    Cpu& cpu = *cpu_;
    Observer* const observer = kIsObserved ? observer_ : nullptr;
    for (bool running = cursor.pc != nullptr; running;) {
      const auto op = static_cast<Op>(*cursor.pc);
      if constexpr (kIsObserved) {
        if (op != Op::live) observer->on_op(cpu, frames_.view(cursor.pc));
      }
      switch (op) {
#define JITCODE_OP_GROUP(title)
#define JITCODE_OP(number, name, ...) \
  case Op::name: running = step<Op::name>(cpu, frames_, cursor, observer); break;
#include <jitcode/ir/ops.def>
      }
    }
  }

  Cpu* cpu_;
  Observer* observer_;
  BytecodeFrames frames_;
};

}  // namespace

std::unique_ptr<Engine> make_switch_engine(Cpu& cpu, const EngineOptions& options) {
  return std::make_unique<SwitchEngine>(cpu, options);
}

}  // namespace jitcode
