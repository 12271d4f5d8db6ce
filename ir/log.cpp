#include <jitcode/ir/log.hpp>

#include <algorithm>

#include <absl/container/flat_hash_set.h>

#include <jitcode/ir/cursor.hpp>
#include <jitcode/ir/declarations.hpp>
#include <jitcode/ir/op.hpp>

namespace jitcode {
namespace {

constexpr std::string_view kDigits = "0123456789";

// A line that is not blank, a comment or a fence.
struct Line {
  std::size_t index = 0;
  std::string_view offset;
  std::string_view text;      // after the offset
  bool has_wide_gap = false;  // the codewriter puts two blanks after an offset

  [[nodiscard]] std::string_view first_word() const { return text.substr(0, text.find(' ')); }
  [[nodiscard]] bool ends_in_colon() const { return text.ends_with(':'); }
  [[nodiscard]] bool is_directive() const {
    return offset.empty() && is_directive_name(first_word());
  }

  [[nodiscard]] bool opens_body() const {
    return offset.empty() &&
           (first_word() == ".jitcode" || (first_word() == ".stub" && ends_in_colon()));
  }

  // The codewriter's labels are L1, L2 and so on.
  [[nodiscard]] bool has_numbered_label() const {
    return ends_in_colon() && text.starts_with('L') &&
           text.find_first_not_of(kDigits, 1) + 1 == text.size();
  }

  [[nodiscard]] bool may_be_name() const {
    return offset.empty() && ends_in_colon() && !is_directive() && !has_numbered_label();
  }

  // With an offset, a mistyped op counts too, so that it is reported.
  [[nodiscard]] bool looks_like_code() const {
    return text == "---" || has_numbered_label() || find_op(first_word()) ||
           (has_wide_gap && first_word().find('_') != std::string_view::npos);
  }
};

std::vector<Line> split_lines(std::string_view text, std::size_t& count) {
  std::vector<Line> lines;
  for (; !text.empty(); ++count) {
    std::string_view rest = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(rest.size() + 1, text.size()));
    const std::size_t start = rest.find_first_not_of(' ');
    if (start == std::string_view::npos || rest[start] == '#' ||
        rest.substr(start).starts_with("```"))
      continue;
    rest = rest.substr(start, rest.find_last_not_of(' ') + 1 - start);
    const std::size_t gap = rest.find_first_not_of(kDigits);
    if (gap == std::string_view::npos || rest[gap] != ' ') {
      lines.push_back({count, {}, rest});
    } else {
      const std::size_t after = rest.find_first_not_of(' ', gap);
      lines.push_back({count, rest.substr(0, gap), rest.substr(after), after - gap > 1});
    }
  }
  return lines;
}

// A name is followed by offset 0. Whatever else has no offset is passed over, which is safe: if
// that were part of a jitcode, the offsets after it would be wrong.
bool mark_by_offsets(const std::vector<Line>& lines, std::vector<LineRole>& roles) {
  bool has_name = false;
  bool is_in_body = false;  // of a `.jitcode`, where no line needs an offset
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const Line& line = lines[at];
    const bool precedes_start = at + 1 < lines.size() && lines[at + 1].offset == "0" &&
                                (lines[at + 1].has_wide_gap || lines[at + 1].looks_like_code());
    const bool follows_code = at > 0 && lines[at - 1].index + 1 == line.index &&
                              roles[line.index - 1] != LineRole::pass_over;
    if (line.may_be_name() && precedes_start && (at == 0 || !lines[at - 1].opens_body())) {
      roles[line.index] = LineRole::name;
      has_name = true;
      is_in_body = false;
      continue;
    }
    is_in_body = is_in_body || line.opens_body();
    const bool is_code = line.offset.empty()
                             ? follows_code && line.looks_like_code()
                             : (follows_code && line.has_wide_gap) || line.looks_like_code();
    if (!is_in_body && !is_code && !line.is_directive()) roles[line.index] = LineRole::pass_over;
  }
  return has_name;
}

// With the offsets stripped, a name is a label that nothing jumps or falls through to. It takes
// two to tell that from a snippet that labels its start.
bool mark_by_flow(const std::vector<Line>& lines, std::vector<LineRole>& roles) {
  if (std::ranges::any_of(lines, &Line::opens_body)) return false;
  absl::flat_hash_set<std::string_view> mentioned;
  for (const Line& line : lines) {
    const std::optional<Op> op = find_op(line.first_word());
    if (!op || !(info(*op).has(Role::label) || info(*op).has(Role::cases))) continue;
    for (Cursor cursor(line.text, {}); !cursor.at_line_end(); cursor.advance())
      mentioned.insert(cursor.word());
  }
  std::size_t names = 0;
  bool is_reached = false;
  for (const Line& line : lines) {
    const std::optional<Op> op = find_op(line.first_word());
    if (op && names == 0) return false;
    if (op) is_reached = info(*op).falls_through;
    if (!line.ends_in_colon()) continue;
    if (!is_reached && line.may_be_name() &&
        !mentioned.contains(line.text.substr(0, line.text.size() - 1))) {
      roles[line.index] = LineRole::name;
      ++names;
    }
    is_reached = true;
  }
  return names > 1;
}

}  // namespace

std::vector<LineRole> find_logged_jitcodes(std::string_view text) {
  std::size_t count = 0;
  const std::vector<Line> lines = split_lines(text, count);
  if (std::ranges::none_of(lines, &Line::may_be_name)) return {};
  for (const auto mark : {mark_by_offsets, mark_by_flow}) {
    std::vector<LineRole> roles(count, LineRole::read);
    if (mark(lines, roles)) return roles;
  }
  return {};
}

}  // namespace jitcode
