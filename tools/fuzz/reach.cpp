#include <jitcode/tools/fuzz/reach.hpp>

#include <algorithm>

namespace jitcode::fuzz {

void Reach::add(const Census& census) {
  for (const std::vector<Census::Tally>& routine : census.routines) {
    for (const Census::Tally& step : routine) {
      if (step.dispatches > 0 && step.handler != threaded::run_slowly)
        handlers.set(number_of_handler(step.handler));
    }
  }
}

Reach& Reach::operator+=(const Reach& other) {
  ops |= other.ops;
  handlers |= other.handlers;
  std::ranges::transform(endings, other.endings, endings.begin(), std::plus());
  return *this;
}

}  // namespace jitcode::fuzz
