// The handlers that were compiled, and the choice among them.
#pragma once

#include <span>
#include <vector>

#include <jitcode/interp/threaded/form.hpp>
#include <jitcode/interp/threaded/step.hpp>

namespace jitcode::threaded {

struct HandlerTable {
  std::span<const Sequence> sequences;  // in the order of Sequence::precedes
  std::span<const Handler> handlers;    // one for each
};

// One for each form that takes no shortcut.
HandlerTable plain_handlers();

// For the sequences and the shortcuts that were found most often; see superinstructions.def.
HandlerTable trained_handlers();

bool has_handler(const Form& plain);

// A step, as far as the choice of its handler goes.
struct Piece {
  Form form;             // with every shortcut that is open to it
  bool is_last = false;  // control does not usually go on to the next
};

struct Fusion {
  Handler handler = run_slowly;
  std::span<const Form> forms;  // none on the slow path
};

// For each piece, the handler of at most `longest` forms that starts the cheapest way on.
std::vector<Fusion> fuse(std::span<const Piece> pieces, std::size_t longest);

}  // namespace jitcode::threaded
