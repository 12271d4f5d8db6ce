// Lays values out on lines that a person can read.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <jitcode/ir/literal.hpp>
#include <jitcode/ir/register.hpp>

namespace jitcode::scaffold {

inline constexpr std::size_t kLineWidth = 100;
inline constexpr std::size_t kIndent = 4;

Literal named(std::string name);
Literal number(Kind kind, std::uint64_t bits);

// Builds one directive. What does not fit on its line is broken inside its brackets.
class Directive {
 public:
  explicit Directive(std::string_view start, std::size_t indent = 0)
      : text_(std::string(indent, ' ').append(start)), indent_(indent) {}

  Directive& operator<<(std::string_view words);
  Directive& operator<<(const Literal& value);
  void indent() { indent_ += kIndent; }
  Directive& add_arguments(std::span<const Literal> values);

  // Each item is already text.
  Directive& add_members(std::span<const std::string> items);

  [[nodiscard]] std::string str() const { return text_ + '\n'; }

 private:
  [[nodiscard]] bool fits(std::size_t width) const;
  void add_lines(std::span<const Literal> items, char closer);
  void new_line();

  std::string text_;
  std::size_t indent_;
};

}  // namespace jitcode::scaffold
