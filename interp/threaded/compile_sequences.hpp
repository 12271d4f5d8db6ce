// Makes handlers at compile time from lists of forms. A superinstruction needs no code of its own:
// it is the fast paths of its forms, inlined one after the other.
#pragma once

#include <initializer_list>

#include <jitcode/interp/threaded/actions.hpp>

namespace jitcode::threaded {

template <Form kFirst, Form... kRest>
[[gnu::always_inline]] JITCODE_HANDLER inline void run_forms(const Step* step, Word* frame,
                                                             Thread& thread, Cpu& cpu, Int fuel) {
  Run run = {step, frame, thread, cpu, fuel};
  const Exit exit = perform<kFirst>(run);
  if (exit == Exit::slow) [[unlikely]] {
    JITCODE_TAIL return run_slowly(step, frame, thread, cpu, fuel);
  }
  if (exit == Exit::moved) {
    JITCODE_TAIL return dispatch(run.step, run.frame, thread, cpu, run.fuel);
  }
  if constexpr (sizeof...(kRest) > 0) {
    JITCODE_TAIL return run_forms<kRest...>(step + 1, frame, thread, cpu, fuel);
  } else {
    JITCODE_TAIL return dispatch(step + 1, frame, thread, cpu, fuel);
  }
}

// A list that can be built up at compile time.
template <class T, std::size_t kCapacity>
struct List {
  std::array<T, kCapacity> items{};
  std::size_t size = 0;

  constexpr List() = default;
  constexpr List(std::initializer_list<T> initial) {  // NOLINT(*-explicit-*)
    for (const T& item : initial) add(item);
  }

  constexpr void add(const T& item) { items.at(size++) = item; }
  [[nodiscard]] constexpr const T* begin() const { return items.data(); }
  [[nodiscard]] constexpr const T* end() const { return items.data() + size; }

  constexpr List operator+(const List& other) const {
    List both = *this;
    for (const T& item : other) both.add(item);
    return both;
  }
};

using Forms = List<Form, 64>;

struct Sequences : List<Sequence, 1200> {
  // Adds every sequence that takes its first form from the first choice, and so on.
  constexpr void add_all(std::initializer_list<Forms> choices) {
    extend({}, choices.begin(), choices.end());
  }

 private:
  constexpr void extend(Sequence start, const Forms* choice, const Forms* end) {
    if (choice == end) {
      add(start);
      return;
    }
    ++start.size;
    for (const Form& next : *choice) {
      start.forms.at(start.size - 1) = next;
      extend(start, choice + 1, end);
    }
  }
};

template <Sequence kSequence>
constexpr CompiledSequence compile_sequence() {
  return []<std::size_t... kAt>(std::index_sequence<kAt...> /*at*/) {
    return CompiledSequence{kSequence, run_forms<kSequence.forms[kAt]...>};
  }(std::make_index_sequence<kSequence.size>());
}

template <const Sequences& kSequences>
constexpr auto compile_sequences() {
  return []<std::size_t... kAt>(std::index_sequence<kAt...> /*at*/) {
    return std::array<CompiledSequence, sizeof...(kAt)>{
        compile_sequence<kSequences.items[kAt]>()...};
  }(std::make_index_sequence<kSequences.size>());
}

}  // namespace jitcode::threaded
