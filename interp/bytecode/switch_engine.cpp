// The reference engine: a `switch` over the compact bytecode. All ops share its one indirect jump.
#include <jitcode/interp/bytecode/step.hpp>

namespace jitcode {
namespace {

class SwitchEngine final : public BytecodeEngine {
 public:
  using BytecodeEngine::BytecodeEngine;

 private:
  void loop(const BytecodeCursor& start) override {
    observer() != nullptr ? loop<true>(start) : loop<false>(start);
  }

  template <bool kIsObserved>
  void loop(const BytecodeCursor& start) {
    BytecodeCursor cursor = start;
    Observer* const watching = kIsObserved ? observer() : nullptr;
    for (bool is_running = true; is_running;) {
      const auto op = static_cast<Op>(*cursor.pc);
      if constexpr (kIsObserved) {
        if (tell_observer(cursor)) {
          is_running = cursor.pc != nullptr;
          continue;
        }
      }
      switch (op) {
#define JITCODE_OP_GROUP(title)
#define JITCODE_OP(number, name, ...) \
  case Op::name: is_running = step<Op::name>(*this, cursor, watching); break;
#include <jitcode/ir/ops.def>
      }
    }
  }
};

}  // namespace

std::unique_ptr<Engine> make_switch_engine(Cpu& cpu, const EngineOptions& options) {
  return std::make_unique<SwitchEngine>(cpu, options);
}

}  // namespace jitcode
