// The registers that are set on every path to the point that is being written, and their sorts.
#pragma once

#include <string>
#include <vector>

#include <jitcode/tools/fuzz/sorts.hpp>

namespace jitcode::fuzz {

class Scope {
 public:
  struct Variable {
    Register reg;
    const Sort* sort = nullptr;
    bool is_locked = false;  // no pattern but its own writes it
    bool is_unread = false;  // since it was last written
  };

  explicit Scope(Dice& dice) : dice_(&dice) {}

  [[nodiscard]] bool has(const Sort& sort) const;

  // These two favour the register of the last op, so that ops feed each other.
  // No kind if there is none of that sort.
  Register read(const Sort& sort);
  Register write(const Sort& sort);

  // The lowest free register; or after `use_high_refs`, for a ref the highest.
  Register add(const Sort& sort, bool is_locked = false);
  void use_high_refs() { uses_high_refs_ = true; }
  void narrow(Register reg, const Sort& sort) { variables_.push_back({reg, &sort, true}); }

  // Those that are added after `size()` was asked can be forgotten again.
  [[nodiscard]] std::size_t size() const { return variables_.size(); }
  void forget_from(std::size_t first) { variables_.resize(first); }
  [[nodiscard]] std::span<Variable> from(std::size_t first) {
    return std::span(variables_).subspan(first);
  }

 private:
  template <class Fits>
  Variable* pick(Register favourite, Fits fits);

  Dice* dice_;
  std::vector<Variable> variables_;
  Register last_read_;
  Register last_written_;
  bool uses_high_refs_ = false;
};

}  // namespace jitcode::fuzz
