#include <jitcode/tools/fuzz/shrinker.hpp>

#include <algorithm>
#include <tuple>

#include <absl/container/flat_hash_set.h>

namespace jitcode::fuzz {
namespace {

// Each step lowers it, so shrinking ends.
auto weight_of(const std::string& text) {
  return std::tuple(std::ranges::count(text, '\n'), std::ranges::count(text, '%'), text.size());
}

class Shrinker {
 public:
  Shrinker(Draft& draft, Judge& judge, absl::FunctionRef<bool(const std::string&)> still_fails)
      : draft_(&draft), text_(text_of(draft)), judge_(&judge), still_fails_(still_fails) {}

  void run() && {
    do {
      do drop_runs_of_lines();
      while (apply(cutting_edits()));
    } while (apply(polishing_edits()));
  }

 private:
  bool is_better(Draft& candidate) {
    sweep(candidate);
    std::string text = text_of(candidate);
    if (weight_of(text) >= weight_of(text_) ||
        !tried_.insert(std::hash<std::string>()(text)).second || !still_fails_(text))
      return false;
    text_ = std::move(text);
    has_stale_readings_ = true;
    return true;
  }

  // From the end, since a line is mostly needed by those below it.
  void drop_runs_of_lines() {
    for (std::size_t length = std::bit_floor(draft_->size()); length > 0; length /= 2) {
      for (std::size_t end = draft_->size(); end >= length;) {
        Draft candidate = *draft_;
        const auto last = candidate.begin() + static_cast<std::ptrdiff_t>(end);
        candidate.erase(last - static_cast<std::ptrdiff_t>(length), last);
        const bool is_kept = is_better(candidate);
        if (is_kept) *draft_ = std::move(candidate);
        end = std::min(end - (is_kept ? length : (length + 1) / 2), draft_->size());
      }
    }
  }

  bool apply(const Edit edit, std::size_t line) {
    if (std::exchange(has_stale_readings_, false)) readings_ = judge_->read(text_);
    Draft kept;
    const auto offer = [&](Draft candidate) {
      kept = std::move(candidate);
      return is_better(kept);
    };
    if (!edit({*draft_, line, readings_, offer})) return false;
    *draft_ = std::move(kept);
    return true;
  }

  bool apply(std::span<const Edit> edits) {
    bool has_helped = false;
    for (const Edit edit : edits) {
      for (std::size_t line = 0; line < draft_->size();) {
        if (apply(edit, line)) {
          has_helped = true;
        } else {
          ++line;
        }
      }
    }
    return has_helped;
  }

  Draft* draft_;
  std::string text_;
  Judge* judge_;
  absl::FunctionRef<bool(const std::string&)> still_fails_;
  Readings readings_{""};
  bool has_stale_readings_ = true;
  absl::flat_hash_set<std::size_t> tried_;
};

}  // namespace

void shrink(Draft& draft, Judge& judge, absl::FunctionRef<bool(const std::string&)> still_fails) {
  Shrinker(draft, judge, still_fails).run();
}

void add_expectations(Draft& draft, Judge& judge) {
  const Readings readings = judge.read(text_of(draft));
  for (std::size_t line = 0; line < draft.size(); ++line) draft[line] += readings.expectation(line);
}

}  // namespace jitcode::fuzz
