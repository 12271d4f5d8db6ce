#include <jitcode/ir/lltype.hpp>

#include <algorithm>

namespace jitcode {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find_first_of(" {"));
  text = trimmed(text.substr(word.size()));
  return word;
}

std::string scalar_name(std::string_view text) {
  const std::string_view word = take_word(text);
  if (word != "*") return std::string(word);
  const std::string_view target = take_word(text);
  const bool points_to_gc =
      target.starts_with("Gc") || target == "WeakRef" || text.starts_with("(gcopaque)");
  return points_to_gc ? "ref" : "i64";
}

// `text` starts at the `{` of "{ a, b }" or "{ a: Signed, b: * GcStruct S { x, y } }".
std::vector<LowLevelType::Member> parse_members(std::string_view text) {
  std::vector<LowLevelType::Member> members;
  std::size_t start = 1;
  std::size_t depth = 1;
  for (std::size_t at = 1; at < text.size() && depth > 0; ++at) {
    if (text[at] == '{' || text[at] == '(') ++depth;
    if (text[at] == '}' || text[at] == ')') --depth;
    if (depth > 1 || (depth == 1 && text[at] != ',')) continue;
    const std::string_view member = trimmed(text.substr(start, at - start));
    start = at + 1;
    if (member.empty()) continue;
    const std::size_t colon = member.find(':');
    members.push_back(
        {std::string(member.substr(0, colon)),
         colon == std::string_view::npos ? "" : scalar_name(member.substr(colon + 1))});
  }
  return members;
}

bool starts_members(std::string_view text) {
  return text.starts_with('{') && !text.starts_with("{'");  // the latter is a dict of hints
}

}  // namespace

LowLevelType parse_low_level_type(std::string_view repr) {
  LowLevelType type;
  if (!repr.starts_with('<') || !repr.ends_with('>')) {
    const bool backquoted = repr.size() > 2 && repr.starts_with('`') && repr.ends_with('`');
    type.name = backquoted ? repr.substr(1, repr.size() - 2) : repr;
    return type;
  }
  const std::string_view whole = repr.substr(1, repr.size() - 2);
  std::string_view rest = whole;
  const std::string_view head = take_word(rest);
  type.is_gc = head.starts_with("Gc");
  if (head.ends_with("Struct")) {
    type.name = take_word(rest);
    if (starts_members(rest)) type.members = parse_members(rest);
  } else if (head.ends_with("Array")) {
    type.is_array = true;
    take_word(rest);                                // "of"
    if (head == "FixedSizeArray") take_word(rest);  // the length
    const std::string_view item = rest;
    if (take_word(rest) != "*" && starts_members(rest)) {
      type.members = parse_members(rest);
    } else {
      type.name = scalar_name(item);
    }
  } else {
    type.name = scalar_name(whole);
  }
  return type;
}

}  // namespace jitcode
