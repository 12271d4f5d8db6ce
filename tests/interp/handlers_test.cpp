// Loops each handler of the threaded engine, and fails if the stack grows: that is a lost tail
// call. Every way out of a handler leads back to it, the slow path too.
#include <fmt/core.h>

#include <jitcode/interp/machine.hpp>
#include <jitcode/interp/threaded/handlers.hpp>
#include <jitcode/ir/load.hpp>

namespace jitcode::threaded {
namespace {

constexpr Int kTurns = 1000;
constexpr std::ptrdiff_t kSmallStack = 4096;  // less than a return address for each turn

// Of the one object, whose lengths are 0. All slots point to it, and so does its ref field.
constexpr Slot kRefOffset = 24;
constexpr Slot kNumberOffset = 32;

struct Loop : Thread {
  std::array<Step, Sequence::kLongest + 1> steps;
  std::array<Word, 5> object{};
  std::array<Word, kHeaderSlots + 2> stack{};
  Int turns_left = 0;
  const char* first_frame = nullptr;
  const char* last_frame = nullptr;
};

JITCODE_HANDLER void go_round(JITCODE_STATE) {
  auto& loop = static_cast<Loop&>(thread);
  loop.last_frame = static_cast<const char*>(__builtin_frame_address(0));
  if (loop.first_frame == nullptr) loop.first_frame = loop.last_frame;
  if (--loop.turns_left == 0) return;
  step = loop.steps.data();
  last_int = last_ref = frame[0];
  JITCODE_TAIL return dispatch(JITCODE_STATE_AT(step));
}

// Returns how much the stack has grown.
std::ptrdiff_t run_in_a_loop(Cpu& cpu, const Sequence& sequence, Handler handler) {
  Loop loop = {{.cpu = &cpu}};
  const Word object = to_word(loop.object.data());
  loop.object[kRefOffset / sizeof(Word)] = object;
  loop.classes = {{1, from_word<Ref>(object).at(0)}};
  loop.declared_classes = {TypeId::none, 1};
  Step* step = loop.steps.data();
  const Step* const end = step + sequence.forms().size();
  for (const Form& form : sequence.forms()) {
    const bool jumps = form.action == Action::compute || form.action == Action::test_class;
    *step = {.handler = handler,
             .result = 1,
             .constant = object,
             .detail = jumps ? to_word(end) : to_word(loop.declared_classes)};
    if (form.input_count < 3 && form.action != Action::jump_by_table)
      step->inputs[2] = form.scalar == Scalar::ref ? kRefOffset : kNumberOffset;
    ++step;
  }
  step->handler = go_round;
  Word* const frame = &loop.stack[kHeaderSlots];
  FrameHeader::of(frame) = {end - 1, frame, 0};
  frame[0] = object;

  loop.turns_left = kTurns;
  cpu.fuel = 2 * kTurns;
  for (loop.resumption = {end, frame}; loop.resumption.step != nullptr;) {
    const Thread::Resumption next = std::exchange(loop.resumption, {});
    next.step->handler(next.step, next.frame, loop, cpu.fuel, object, object, 1.0);
  }
  return loop.turns_left == 0 ? loop.first_frame - loop.last_frame : kSmallStack;
}

int check_handlers() {
  Loaded loaded = load_bytes("empty.jit", "void_return");
  const auto program = link(*std::move(loaded.bytecode), loaded.diagnostics);
  Cpu cpu(*program, {.max_bytes = 4096, .stress = true});  // so that no allocation succeeds
  std::size_t count = 0;
  for (const HandlerTable& table : {plain_handlers(), trained_handlers()}) {
    if (!std::ranges::is_sorted(table.sequences, Sequence::precedes, &Sequence::forms)) {
      fmt::print("a table of handlers is out of order\n");
      return 1;
    }
    for (std::size_t row = 0; row < table.handlers.size(); ++row, ++count) {
      if (run_in_a_loop(cpu, table.sequences[row], table.handlers[row]) < kSmallStack) continue;
      for (const Form& form : table.sequences[row].forms()) fmt::print("{}\n", format_form(form));
      fmt::print("the handler of these forms has lost a tail call\n");
      return 1;
    }
  }
  fmt::print("{} handlers keep their tail calls\n", count);
  return 0;
}

}  // namespace

void run_slowly(JITCODE_STATE) { JITCODE_TAIL return go_round(JITCODE_STATE_AT(step)); }

}  // namespace jitcode::threaded

int main() { return jitcode::threaded::check_handlers(); }
