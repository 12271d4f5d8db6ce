#include <jitcode/tools/fuzz/pattern.hpp>

#include <absl/strings/ascii.h>
#include <boost/container/small_vector.hpp>

namespace jitcode::fuzz {
namespace {

void append_choice(std::string& text, std::string_view pattern, Dice& dice) {
  for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
    boost::container::small_vector<std::size_t, 16> bars = {open};
    std::size_t close = open;
    for (int depth = 1; depth > 0;) {
      const char next = pattern.at(++close);
      depth += static_cast<int>(next == '{') - static_cast<int>(next == '}');
      if (depth == 0 || (depth == 1 && next == '|')) bars.push_back(close);
    }
    const bool is_choice = bars.size() > 2;
    const std::size_t taken = is_choice ? dice.below(bars.size() - 1) : 0;
    text += pattern.substr(0, is_choice ? open : open + 1);
    append_choice(text, pattern.substr(bars[taken] + 1, bars[taken + 1] - bars[taken] - 1), dice);
    if (!is_choice) text += '}';
    pattern.remove_prefix(close + 1);
  }
  text += pattern;
}

Hole read_hole(std::string_view text) {
  Hole hole;
  const auto read_number = [&] {
    if (text.empty() || !absl::ascii_isdigit(static_cast<unsigned char>(text[0]))) return;
    hole.number = static_cast<std::size_t>(text[0] - '0');
    text.remove_prefix(text.substr(1).starts_with(':') ? 2 : 1);
  };
  read_number();
  if (!text.empty() && !absl::ascii_isalpha(static_cast<unsigned char>(text[0]))) {
    hole.mode = text[0];
    text.remove_prefix(1);
    read_number();
  }
  hole.name = text;
  return hole;
}

}  // namespace

std::string choose(std::string_view pattern, Dice& dice) {
  std::string text;
  append_choice(text, pattern, dice);
  return text;
}

void for_each_hole(std::string_view pattern, absl::FunctionRef<void(std::string_view)> on_text,
                   absl::FunctionRef<void(const Hole&)> on_hole) {
  for (std::size_t open = 0; (open = pattern.find('{', open)) != std::string_view::npos;) {
    if (pattern[++open] == ' ') continue;
    const std::size_t close = pattern.find('}', open);
    on_text(pattern.substr(0, open - 1));
    on_hole(read_hole(pattern.substr(open, close - open)));
    pattern.remove_prefix(close + 1);
    open = 0;
  }
  on_text(pattern);
}

}  // namespace jitcode::fuzz
