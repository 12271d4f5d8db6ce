#include <jitcode/tools/fuzz/scope.hpp>

#include <algorithm>

#include <boost/container/small_vector.hpp>

#include <jitcode/ir/limits.hpp>

namespace jitcode::fuzz {

template <class Fits>
Scope::Variable* Scope::pick(Register favourite, Fits fits) {
  boost::container::small_vector<Variable*, 16> fitting;
  for (Variable& variable : variables_) {
    if (!fits(variable)) continue;
    if (variable.reg == favourite && dice_->percent(45)) return &variable;
    fitting.push_back(&variable);
  }
  return fitting.empty() ? nullptr : dice_->pick(fitting);
}

bool Scope::has(const Sort& sort) const {
  return std::ranges::any_of(variables_,
                             [&](const Variable& variable) { return variable.sort->is_a(sort); });
}

Register Scope::read(const Sort& sort) {
  Variable* const variable =
      pick(last_written_, [&](const Variable& other) { return other.sort->is_a(sort); });
  if (variable == nullptr) return {};
  variable->is_unread = false;
  return last_read_ = variable->reg;
}

Register Scope::write(const Sort& sort) {
  Variable* const variable = pick(last_read_, [&](const Variable& other) {
    return !other.is_locked && sort.is_a(*other.sort);
  });
  if (variable == nullptr || dice_->percent(40)) return add(sort);
  variable->is_unread = true;
  return last_written_ = variable->reg;
}

Register Scope::add(const Sort& sort, bool is_locked) {
  const bool is_high = uses_high_refs_ && sort.kind == Kind::ref;
  Register reg = {sort.kind,
                  static_cast<std::uint16_t>(is_high ? limits::kRegistersPerKind - 1 : 0)};
  while (std::ranges::count(variables_, reg, &Variable::reg) > 0)
    reg.index = static_cast<std::uint16_t>(reg.index + (is_high ? -1 : 1));
  variables_.push_back({reg, &sort, is_locked, !is_locked});
  return last_written_ = reg;
}

}  // namespace jitcode::fuzz
