#include <jitcode/tools/fuzz/draft.hpp>

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <jitcode/ir/disassembler.hpp>

namespace jitcode::fuzz {
namespace {

bool is_in_name(char character) {
  return absl::ascii_isalnum(static_cast<unsigned char>(character)) || character == '_';
}

bool belongs_to_test(std::string_view line) {
  return std::ranges::any_of(std::array{".test", ".given", ".calls", ".expect"},
                             [&](const char* word) { return line.starts_with(word); });
}

}  // namespace

Draft draft_of(const Bytecode& bytecode) {
  Draft draft;
  Draft tests;
  for (const Declarations::Text& directive : bytecode.declarations.texts) {
    Draft& part = belongs_to_test(directive.text) ? tests : draft;
    for (const absl::string_view line : absl::StrSplit(directive.text, '\n'))
      part.emplace_back(line);
  }
  for (const Jitcode& jitcode : bytecode.jitcodes) {
    Listing listing = decode(bytecode, jitcode);
    draft.push_back(format_header(listing));
    for_each_line(bytecode, listing, [&](const std::string& line, const Instruction* instruction) {
      const std::string text = line.substr(line.find("  ", line.find_first_not_of(' ')) + 2);
      if (instruction != nullptr && instruction->op == Op::live) {
        draft.emplace_back("    -live-");
      } else if (text != "---") {
        draft.push_back(instruction != nullptr ? "    " + text : text);
      }
    });
  }
  draft.insert(draft.end(), tests.begin(), tests.end());
  return draft;
}

std::string text_of(const Draft& draft) {
  std::string text;
  for (const std::string& line : draft) text.append(line) += '\n';
  return text;
}

bool is_header(std::string_view line) {
  return line.starts_with(".jitcode") || (line.starts_with(".stub") && line.ends_with(':'));
}

bool is_label(std::string_view line) { return line.ends_with(':') && is_in_name(line[0]); }

bool is_op(std::string_view line) {
  if (!line.starts_with("    ")) return false;
  line.remove_prefix(4);
  return find_op(line.substr(0, line.find(' '))).has_value();
}

Span jitcode_around(const Draft& draft, std::size_t line) {
  Span span = {line, line + 1};
  while (span.first > 0 && !is_header(draft[span.first])) --span.first;
  while (span.end < draft.size() && !draft[span.end].starts_with('.')) ++span.end;
  return span;
}

std::vector<Token> tokens_of(std::string_view line) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < line.size();) {
    std::size_t end = at + (line[at] == '%' || line[at] == '$' ? 1 : 0);
    if (line.substr(end).starts_with('-')) ++end;
    const std::size_t start = end;
    const bool is_number =
        end < line.size() && absl::ascii_isdigit(static_cast<unsigned char>(line[end]));
    while (end < line.size() &&
           (is_in_name(line[end]) ||
            (is_number && std::string_view(".+-").find(line[end]) != std::string_view::npos)))
      ++end;
    if (end > start)
      tokens.push_back({at, line.substr(at, end - at), line.substr(0, at).ends_with("-> ")});
    at = std::max(end, at + 1);
  }
  return tokens;
}

std::string_view declared_name(std::string_view line) {
  if (!line.starts_with('.') || belongs_to_test(line)) return {};
  const std::vector<Token> tokens = tokens_of(line);
  return tokens.size() > 1 ? tokens[1].text : "";
}

void rename(std::string& line, std::string_view from, std::string_view to, bool with_results) {
  if (line.find(from) == std::string::npos) return;
  std::string renamed;
  std::size_t done = 0;
  for (const Token& token : tokens_of(line)) {
    const std::size_t sigil = token.text.starts_with('$') ? 1 : 0;
    if (token.text.substr(sigil) != from || (token.is_result && !with_results)) continue;
    renamed.append(line, done, token.at + sigil - done).append(to);
    done = token.at + token.text.size();
  }
  line = renamed.append(line, done);
}

void sweep(Draft& draft) {
  absl::flat_hash_set<std::string> named;
  for (std::size_t line = 0; line < draft.size(); ++line) {
    if (!is_header(draft[line])) continue;
    const Span body = jitcode_around(draft, line);
    named.clear();
    for (std::size_t at = body.first; at < body.end; ++at) {
      if (is_label(draft[at])) continue;
      for (const Token& token : tokens_of(draft[at])) named.emplace(token.text);
    }
    for (std::size_t at = body.first; at < body.end; ++at) {
      const std::string& text = draft[at];
      if (is_label(text) && !named.contains(std::string(tokens_of(text)[0].text)))
        draft[at].clear();
    }
  }
  std::erase(draft, "");
}

}  // namespace jitcode::fuzz
