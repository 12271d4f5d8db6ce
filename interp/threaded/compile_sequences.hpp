// Makes handlers at compile time from lists of forms. A superinstruction needs no code of its own:
// it is the fast paths of its forms, inlined one after the other.
#pragma once

#include <jitcode/interp/threaded/fast_path.hpp>

namespace jitcode::threaded {

template <Word kFirst, Word... kRest>
[[gnu::always_inline]] JITCODE_HANDLER inline void run_forms(JITCODE_STATE) {
  Run run = {JITCODE_STATE_AT(step)};
  const Exit exit = FastPath<kFirst>::perform(run);
  frame = run.frame;
  fuel = run.fuel;
  last_int = run.last_int;
  last_ref = run.last_ref;
  last_float = run.last_float;
  if (exit == Exit::slow) [[unlikely]] {
    JITCODE_TAIL return run_slowly(JITCODE_STATE_AT(step));
  }
  if (exit == Exit::moved) {
    JITCODE_TAIL return dispatch(JITCODE_STATE_AT(run.step));
  }
  if constexpr (sizeof...(kRest) > 0) {
    JITCODE_TAIL return run_forms<kRest...>(JITCODE_STATE_AT(step + 1));
  } else {
    JITCODE_TAIL return dispatch(JITCODE_STATE_AT(step + 1));
  }
}

template <const auto& kSequences, std::size_t kRow>
constexpr Handler compile_sequence() {
  return []<std::size_t... kAt>(std::index_sequence<kAt...> /*at*/) -> Handler {
    return run_forms<kSequences[kRow].forms()[kAt].key()...>;
  }(std::make_index_sequence<kSequences[kRow].forms().size()>());
}

template <const auto& kSequences>
constexpr auto compile_sequences() {
  return []<std::size_t... kRows>(std::index_sequence<kRows...> /*rows*/) {
    return std::array<Handler, sizeof...(kRows)>{compile_sequence<kSequences, kRows>()...};
  }(std::make_index_sequence<std::size(kSequences)>());
}

}  // namespace jitcode::threaded
