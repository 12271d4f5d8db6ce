// Joins the op table to the functions in interp/ops/. Every engine runs an op through here, so what
// an op means is written once.
//
// An op's function takes the Cpu or a Checker if it needs one, then the op's implicit register,
// values, descrs and cases, in the table's order. Labels, lists and CallDescrs are not passed.
// It returns its result, or a Flow. A branch returns its condition, and a hint has no function.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <utility>

#include <jitcode/interp/ops/arrays.hpp>
#include <jitcode/interp/ops/control.hpp>
#include <jitcode/interp/ops/floats.hpp>
#include <jitcode/interp/ops/integers.hpp>
#include <jitcode/interp/ops/moves.hpp>
#include <jitcode/interp/ops/raw.hpp>
#include <jitcode/interp/ops/refs.hpp>
#include <jitcode/interp/ops/strings.hpp>
#include <jitcode/interp/ops/structs.hpp>

namespace jitcode {

template <Op kOp>
inline constexpr auto kFunctionOf = nullptr;

#define JITCODE_FUNCTION(name) \
  template <>                  \
  inline constexpr auto kFunctionOf<Op::name> = &ops::name;
#define JITCODE_FUNCTION_kHint(name)
#define JITCODE_FUNCTION_kPlain JITCODE_FUNCTION
#define JITCODE_FUNCTION_kEnds JITCODE_FUNCTION
#define JITCODE_FUNCTION_kReturns JITCODE_FUNCTION
#define JITCODE_FUNCTION_kRaises JITCODE_FUNCTION
#define JITCODE_FUNCTION_kCalls JITCODE_FUNCTION
#define JITCODE_OP_GROUP(title)
#define JITCODE_OP(number, name, signature, traits, ...) JITCODE_FUNCTION_##traits(name)
#include <jitcode/ir/ops.def>

namespace semantics {

// An operand travels as a word: a value's bits, or the address of a descr or switch table.
template <class T>
[[gnu::always_inline]] inline T operand_as(Word word) {
  if constexpr (std::same_as<T, const SwitchTable&>) {
    return *from_word<const SwitchTable*>(word);
  } else if constexpr (std::is_reference_v<T>) {
    return *std::get_if<std::remove_cvref_t<T>>(from_word<const Descr*>(word));
  } else {
    return from_word<T>(word);
  }
}

template <class Function>
struct Shape;

template <class Result, class... Operands>
struct Shape<Result (*)(Operands...)> {
  static constexpr bool kNeedsCpu = false;
  static constexpr bool kChecks = false;
  static constexpr std::size_t kOperandCount = sizeof...(Operands);
  static constexpr std::array<Kind, kOperandCount> kOperandKinds = {kind_of<Operands>()...};

  template <auto kFunction, std::size_t... kAt>
  [[gnu::always_inline]] static Result call(Checker& /*unused*/, [[maybe_unused]] const Word* words,
                                            std::index_sequence<kAt...> /*at*/) {
    return kFunction(operand_as<Operands>(words[kAt])...);
  }
};

template <class Result, std::derived_from<Checker> Context, class... Operands>
struct Shape<Result (*)(Context&, Operands...)> {
  static constexpr bool kNeedsCpu = std::same_as<Context, Cpu>;
  static constexpr bool kChecks = true;
  static constexpr std::size_t kOperandCount = sizeof...(Operands);
  static constexpr std::array<Kind, kOperandCount> kOperandKinds = {kind_of<Operands>()...};

  template <auto kFunction, std::size_t... kAt>
  [[gnu::always_inline]] static Result call(Context& context, [[maybe_unused]] const Word* words,
                                            std::index_sequence<kAt...> /*at*/) {
    return kFunction(context, operand_as<Operands>(words[kAt])...);
  }
};

constexpr bool is_passed(Role role) {
  return role != Role::label && role != Role::list && role != Role::call;
}

constexpr std::size_t passed_count(const OpInfo& op) {
  std::size_t count = op.implicit_read ? 1 : 0;
  for (const Parameter& parameter : op.parameters()) count += is_passed(parameter.role) ? 1U : 0U;
  return count;
}

template <Parameter kParameter, class Source>
[[gnu::always_inline]] inline void fetch(Cpu& cpu, Source& source, Word*& next) {
  if constexpr (kParameter.role == Role::value) {
    *next++ = source.value(kParameter.kind);
  } else if constexpr (kParameter.role == Role::list) {
    for (std::size_t count = source.list_length(); count > 0; --count) {
      cpu.arguments.push(kParameter.kind, source.value(kParameter.kind));
    }
  } else if constexpr (kParameter.role == Role::label) {
    source.label();
  } else if constexpr (kParameter.role == Role::cases) {
    *next++ = to_word(&source.cases());
  } else if (const Descr& descr = source.descr(); is_passed(kParameter.role)) {
    *next++ = to_word(&descr);
  }
}

}  // namespace semantics

template <auto kFunction>
using ShapeOf = semantics::Shape<decltype(kFunction)>;

// Whether the op's outcome follows from its values alone, and stays in the frame.
template <Op kOp>
constexpr bool only_computes() {
  constexpr const OpInfo& kInfo = info(kOp);
  if constexpr (kInfo.is_hint || kInfo.returns || kInfo.has(Role::cases) || kInfo.has(Role::call)) {
    return false;
  } else {
    return !ShapeOf<kFunctionOf<kOp>>::kNeedsCpu;
  }
}

// Calls an op's function on operands that have been fetched.
template <auto kFunction, bool kIsBranch, class Context>
[[gnu::always_inline]] inline Flow apply(Context& context, const Word* operands) {
  using Shape = ShapeOf<kFunction>;
  constexpr auto kPositions = std::make_index_sequence<Shape::kOperandCount>();
  using Result = decltype(Shape::template call<kFunction>(context, operands, kPositions));
  if constexpr (std::is_void_v<Result>) {
    Shape::template call<kFunction>(context, operands, kPositions);
    return {};
  } else {
    const Result result = Shape::template call<kFunction>(context, operands, kPositions);
    if constexpr (std::same_as<Result, Flow>) {
      return result;
    } else if constexpr (std::same_as<Result, std::optional<Int>>) {
      return result ? Flow{Flow::To::next, to_word(*result)} : Flow{Flow::To::label};
    } else if constexpr (kIsBranch) {
      return {result ? Flow::To::next : Flow::To::label};
    } else {
      return {Flow::To::next, to_word(result)};
    }
  }
}

// Runs an op that is no hint. `source` hands out its operands in order:
//   Word implicit(Register), Word value(Kind), size_t list_length(), void label(),
//   const SwitchTable& cases(), const Descr& descr()
template <Op kOp, class Source>
[[gnu::always_inline]] inline Flow execute(Cpu& cpu, Source& source) {
  constexpr const OpInfo& kInfo = info(kOp);
  constexpr std::size_t kParameterCount = kInfo.parameter_count;
  static_assert(ShapeOf<kFunctionOf<kOp>>::kOperandCount == semantics::passed_count(kInfo));
  std::array<Word, semantics::passed_count(kInfo)> operands{};
  [[maybe_unused]] Word* next = operands.data();
  if constexpr (kInfo.implicit_read) *next++ = source.implicit(*kInfo.implicit_read);
  if constexpr (kInfo.calls) cpu.arguments.clear();
  [&]<std::size_t... kAt>(std::index_sequence<kAt...> /*at*/) __attribute__((always_inline)) {
    (semantics::fetch<info(kOp).parameter_storage[kAt]>(cpu, source, next), ...);
  }(std::make_index_sequence<kParameterCount>());

  const Flow flow = apply<kFunctionOf<kOp>, kInfo.has(Role::label)>(cpu, operands.data());
  return cpu.has_stopped() ? Flow{Flow::To::end} : flow;
}

}  // namespace jitcode
