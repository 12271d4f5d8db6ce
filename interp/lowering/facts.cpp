#include <jitcode/interp/lowering/facts.hpp>

#include <algorithm>

namespace jitcode {

void Facts::learn(Set& known, const Expression& expression, const Input& value,
                  const std::optional<ObjectAccess>& access) {
  const bool is_copy = expression.op == Op::int_copy;
  Numbers& numbers = is_copy ? variables_[expression.operands[0].variable()].copied_from
                             : by_expression_[expression];
  const auto found = std::ranges::find(numbers, value, [&](auto at) { return facts_[at].value; });
  if (found != numbers.end()) {
    known.set(*found);
    return;
  }
  if (facts_.size() == known.size()) return;

  const auto number = static_cast<std::uint16_t>(facts_.size());
  facts_.push_back({expression, value});
  numbers.push_back(number);
  known.set(number);
  for (const Input& input : {expression.operands[0], expression.operands[1], value}) {
    if (input.is_variable() && input.kind != Kind::void_)
      variables_[input.variable()].in.set(number);
  }
  if (!is_copy && !access && value.is_variable())
    variables_[value.variable()].computed_by.push_back(number);
  if (access && access->is_mutable()) {
    loads_.emplace_back(number, *access);
    on_memory_.set(number);
  }
}

std::optional<Input> Facts::value_of(const Set& known, const Expression& expression) const {
  const Numbers* numbers = nullptr;
  if (expression.op == Op::int_copy) {
    numbers = &variables_[expression.operands[0].variable()].copied_from;
  } else if (const auto found = by_expression_.find(expression); found != by_expression_.end()) {
    numbers = &found->second;
  } else {
    return std::nullopt;
  }
  const auto holds = std::ranges::find_if(*numbers, [&](auto number) { return known[number]; });
  return holds == numbers->end() ? std::nullopt : std::optional(facts_[*holds].value);
}

const Expression* Facts::origin_of(const Set& known, Variable variable) const {
  for (const std::uint16_t number : variables_[variable].computed_by) {
    if (known[number]) return &facts_[number].expression;
  }
  return nullptr;
}

void Facts::forget_aliases(Set& known, const ObjectAccess& store) const {
  for (const auto& [number, load] : loads_) {
    if (load.part == store.part && load.offset == store.offset &&
        (load.types.contains(store.types.first) || store.types.contains(load.types.first)))
      known.reset(number);
  }
}

}  // namespace jitcode
