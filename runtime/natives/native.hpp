// Functions of RPython's whose meaning is fixed, so that a dump can call them with no stub. A
// native is a plain function of the Cpu and its arguments; how to call it follows from its type.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include <jitcode/runtime/cpu.hpp>

namespace jitcode {

struct Native {
  // An oopspec's name in EffectInfo, or a function's. The rtyper appends `__` and the argument
  // types to the latter; if `types` is given, what it appends must start with that.
  std::string_view name;
  std::string_view types;
  int oopspec = 0;  // EffectInfo's number for it

  Arity arity;
  std::optional<Kind> result;  // none if it can be any
  Word (*run)(Cpu& cpu, Kind wanted) = nullptr;
};

// "OS_ARRAYCOPY" or "OS=1"; null if there is none.
const Native* native_for_oopspec(std::string_view tag);
const Native* native_named(std::string_view name);

std::span<const Native> number_natives();
std::span<const Native> memory_natives();
std::span<const Native> string_natives();
std::span<const Native> identity_natives();
std::span<const Native> thread_local_natives();
std::span<const Native> c_math_natives();
std::span<const Native> c_string_natives();
std::span<const Native> float_text_natives();
std::span<const Native> output_natives();
std::span<const Native> clock_natives();

template <auto kFunction>
struct NativeAdapter;

template <class Result, class Context, class... Parameters,
          Result (*kFunction)(Context&, Parameters...)>
struct NativeAdapter<kFunction> {
  static constexpr std::array<Kind, sizeof...(Parameters)> kKinds = {kind_of<Parameters>()...};

  // How many parameters of each kind are among the first `count`.
  static constexpr Arity arity(std::size_t count = sizeof...(Parameters)) {
    Arity counts;
    for (std::size_t position = 0; position < count; ++position) ++counts[kKinds.at(position)];
    return counts;
  }

  static Word run(Cpu& cpu, Kind /*wanted*/) {
    return [&]<std::size_t... kPositions>(std::index_sequence<kPositions...>) -> Word {
      const auto call = [&] {
        return kFunction(cpu, from_word<Parameters>(cpu.arguments.at(
                                  kKinds[kPositions], arity(kPositions)[kKinds[kPositions]]))...);
      };
      if constexpr (std::is_void_v<Result>) {
        call();
        return 0;
      } else {
        return to_word(call());
      }
    }(std::index_sequence_for<Parameters...>{});
  }

  static constexpr Native describe(std::string_view name, std::string_view types, int oopspec) {
    return {name, types, oopspec, arity(), kind_of<Result>(), run};
  }
};

template <auto kFunction>
constexpr Native by_oopspec(std::string_view name, int number) {
  return NativeAdapter<kFunction>::describe(name, {}, number);
}

template <auto kFunction>
constexpr Native by_name(std::string_view name, std::string_view types = {}) {
  return NativeAdapter<kFunction>::describe(name, types, 0);
}

}  // namespace jitcode
