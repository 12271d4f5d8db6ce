// Tail calls over the compact bytecode: each op is a function that jumps to the next one's.
#include <jitcode/interp/bytecode/step.hpp>
#include <jitcode/interp/tail_calls.hpp>

namespace jitcode {
namespace {

using Handler = JITCODE_HANDLER void (*)(const std::uint8_t* pc, BytecodeCursor& cursor,
                                         BytecodeEngine& engine);

extern const std::array<Handler, kOpCount> kHandlers;

// A function of its own, so that its locals are gone by the time of the tail call.
template <Op kOp>
inline bool advance(const std::uint8_t* pc, BytecodeCursor& cursor, BytecodeEngine& engine) {
  cursor.pc = pc;
  return step<kOp>(engine, cursor);
}

template <Op kOp>
JITCODE_HANDLER void handle(const std::uint8_t* pc, BytecodeCursor& cursor,
                            BytecodeEngine& engine) {
  if (!advance<kOp>(pc, cursor, engine) || !JITCODE_HAS_TAIL_CALLS) return;
  JITCODE_TAIL return kHandlers[*cursor.pc](cursor.pc, cursor, engine);
}

constexpr std::array<Handler, kOpCount> kHandlers =
    []<std::size_t... kOps>(std::index_sequence<kOps...> /*ops*/) {
      return std::array<Handler, kOpCount>{handle<static_cast<Op>(kOps)>...};
    }(std::make_index_sequence<kOpCount>());

class TailEngine final : public BytecodeEngine {
 public:
  using BytecodeEngine::BytecodeEngine;

 private:
  void loop(const BytecodeCursor& start) override {
    BytecodeCursor cursor = start;
    while (cursor.pc != nullptr) kHandlers[*cursor.pc](cursor.pc, cursor, *this);
  }
};

}  // namespace

std::unique_ptr<Engine> make_tail_engine(Cpu& cpu, const EngineOptions& options) {
  return std::make_unique<TailEngine>(cpu, options);
}

}  // namespace jitcode
