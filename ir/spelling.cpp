#include <jitcode/ir/spelling.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

namespace jitcode {
namespace {

constexpr std::size_t kLongestName = 200;

bool same_letter(char a, char b) {
  return absl::ascii_tolower(static_cast<unsigned char>(a)) ==
         absl::ascii_tolower(static_cast<unsigned char>(b));
}

// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before_last(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t substitution = same_letter(a[i - 1], b[j - 1]) ? 0 : 1;
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + substitution});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

Spelling::Spelling(std::string_view typed)
    : typed_(typed), distance_(std::clamp<std::size_t>(typed.size() / 3, 1, 4) + 1) {}

void Spelling::consider(std::string_view candidate) {
  const auto [shorter, longer] = std::minmax({typed_.size(), candidate.size()});
  if (longer > kLongestName || longer - shorter > distance_) return;
  const std::size_t distance = edit_distance(typed_, candidate);
  // Ties go to the first in the alphabet, so that the order of a hash table does not show.
  if (distance < distance_ || (distance == distance_ && candidate < nearest_)) {
    distance_ = distance;
    nearest_ = candidate;
  }
}

std::string Spelling::suggestion(std::string_view otherwise) const {
  return has_suggestion() ? fmt::format("did you mean `{}`?", nearest_) : std::string(otherwise);
}

}  // namespace jitcode
