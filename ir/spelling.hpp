// "Did you mean ...?" for a mistyped name.
#pragma once

#include <string>
#include <string_view>

namespace jitcode {

class Spelling {
 public:
  explicit Spelling(std::string_view typed);

  void consider(std::string_view candidate);

  [[nodiscard]] bool has_suggestion() const { return !nearest_.empty(); }

  // The question, or `otherwise` if no candidate was near.
  [[nodiscard]] std::string suggestion(std::string_view otherwise = {}) const;

 private:
  std::string_view typed_;
  std::string nearest_;
  std::size_t distance_;  // what a candidate must beat
};

}  // namespace jitcode
