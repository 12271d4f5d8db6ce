#include <jitcode/tools/fuzz/edits.hpp>

#include <algorithm>

#include <fmt/format.h>

namespace jitcode::fuzz {
namespace {

using Texts = std::vector<std::string>;

constexpr std::size_t kMostChoices = 8;
constexpr std::size_t kFarthestPartner = 8;

Draft without(Draft draft, Span span) {
  draft.erase(draft.begin() + static_cast<std::ptrdiff_t>(span.first),
              draft.begin() + static_cast<std::ptrdiff_t>(span.end));
  return draft;
}

Draft without(Draft draft, std::size_t line) { return without(std::move(draft), {line, line + 1}); }

bool offer_line(const Site& site, std::string text) {
  Draft draft = site.draft;
  draft[site.line] = std::move(text);
  return site.offer(std::move(draft));
}

bool offer_part(const Site& site, Span part, std::string_view text) {
  return offer_line(
      site, std::string(site.draft[site.line]).replace(part.first, part.end - part.first, text));
}

void add_choice(Texts& choices, std::string_view choice) {
  if (choice != "$" && choices.size() < kMostChoices && std::ranges::count(choices, choice) == 0)
    choices.emplace_back(choice);
}

std::string constant(std::string_view value) { return fmt::format("${}", value); }

Texts names_declared_by(const Draft& draft, std::string_view directive) {
  Texts names;
  for (const std::string& line : draft) {
    if (line.starts_with(directive)) add_choice(names, declared_name(line));
  }
  return names;
}

void add_plain_constants(Texts& choices, const Draft& draft, std::string_view reg) {
  if (reg[1] != 'r') {
    add_choice(choices, reg[1] == 'i' ? "$0" : "$0.0");
    add_choice(choices, reg[1] == 'i' ? "$1" : "$1.0");
    return;
  }
  for (const std::string& name : names_declared_by(draft, ".object"))
    add_choice(choices, constant(name));
  add_choice(choices, "$null");
}

// Those of the same kind as `reg`, from the site's line upwards.
void add_registers(Texts& choices, const Site& site, std::string_view reg) {
  for (std::size_t line = site.line + 1; line-- > jitcode_around(site.draft, site.line).first;) {
    for (const Token& token : tokens_of(site.draft[line])) {
      if (token.text.starts_with(reg.substr(0, 2)) && token.text != reg)
        add_choice(choices, token.text);
    }
  }
}

std::string_view result_of(std::string_view line) {
  const std::vector<Token> tokens = tokens_of(line);
  return !tokens.empty() && tokens.back().is_result && tokens.back().is_register()
             ? tokens.back().text
             : "";
}

bool drop_jitcode(const Site& site) {
  return is_header(site.draft[site.line]) &&
         site.offer(without(site.draft, jitcode_around(site.draft, site.line)));
}

// The tests give way to one that makes this call.
bool call_directly(const Site& site) {
  const std::string& line = site.draft[site.line];
  const std::size_t lists = std::min({line.find("I["), line.find("R["), line.size()});
  if (!is_op(line) || line.find("call") == std::string::npos) return false;
  Texts arguments;
  const Texts objects = names_declared_by(site.draft, ".object");
  for (const Token& token : tokens_of(std::string_view(line).substr(lists))) {
    std::string_view value = token.text.starts_with('$') ? token.text.substr(1) : "";
    if (token.is_register() && !token.is_result) {
      value = site.readings.value(site.line, token.text);
      if (value.empty()) value = objects.empty() ? std::string_view("null") : objects[0];
    }
    if (!value.empty()) arguments.emplace_back(value);
  }
  Draft rest = without(site.draft, jitcode_around(site.draft, site.line));
  std::erase_if(rest, [](const std::string& other) { return other.starts_with(".test"); });
  for (const std::string& name : names_declared_by(rest, ".jitcode")) {
    Draft draft = rest;
    draft.push_back(fmt::format(".test {}({})", name, fmt::join(arguments, ", ")));
    if (site.offer(std::move(draft))) return true;
  }
  return false;
}

// The jitcode returns one of this op's registers, before or after it.
bool return_early(const Site& site) {
  if (!is_op(site.draft[site.line])) return false;
  const Span body = jitcode_around(site.draft, site.line);
  for (const Token& token : tokens_of(site.draft[site.line])) {
    if (!token.is_register()) continue;
    const std::size_t at = site.line + (token.is_result ? 1 : 0);
    const std::string ending =
        fmt::format("    {}_return {}", name_of(kind_of_letter(token.text[1])), token.text);
    Draft draft = without(site.draft, {at, body.end});
    // The labels that are cut off lead there too.
    Draft tail;
    for (std::size_t line = at; line < body.end; ++line) {
      if (is_label(site.draft[line])) tail.push_back(site.draft[line]);
    }
    tail.push_back(ending);
    draft.insert(draft.begin() + static_cast<std::ptrdiff_t>(at), tail.begin(), tail.end());
    if (site.offer(std::move(draft))) return true;
  }
  return false;
}

// The op goes, and something else stands for its result.
bool forward_result(const Site& site) {
  const std::string_view reg = is_op(site.draft[site.line]) ? result_of(site.draft[site.line]) : "";
  if (reg.empty()) return false;
  const Span body = jitcode_around(site.draft, site.line);
  std::size_t end = site.line + 1;
  Texts choices;
  while (end < body.end) {
    if (choices.empty()) add_choice(choices, constant(site.readings.value(end, reg)));
    if (result_of(site.draft[end++]) == reg) break;
  }
  add_registers(choices, site, reg);
  choices.resize(std::min(choices.size(), kMostChoices / 2));
  add_plain_constants(choices, site.draft, reg);
  for (const std::string& choice : choices) {
    Draft draft = site.draft;
    for (std::size_t line = site.line + 1; line < end; ++line)
      rename(draft[line], reg, choice, false);
    if (site.offer(without(draft, site.line))) return true;
    if (choice.starts_with('$')) continue;
    for (std::size_t line = site.line + 1; line < body.end; ++line)
      rename(draft[line], reg, choice);
    if (site.offer(without(std::move(draft), site.line))) return true;
  }
  return false;
}

// A label, type, object or jitcode goes, and another takes its place.
bool merge_names(const Site& site) {
  const std::string& line = site.draft[site.line];
  const bool is_local = is_label(line);
  const std::string_view name = is_local ? tokens_of(line)[0].text : declared_name(line);
  if (name.empty()) return false;
  const Span scope = is_local ? jitcode_around(site.draft, site.line) : Span{0, site.draft.size()};
  Texts others;
  if (is_local) {
    for (std::size_t at = scope.first; at < scope.end; ++at) {
      if (is_label(site.draft[at])) add_choice(others, tokens_of(site.draft[at])[0].text);
    }
  } else {
    others = names_declared_by(site.draft, line.substr(0, line.find(' ')));
    if (line.starts_with(".object")) others.emplace_back("null");
    if (is_header(line)) others.emplace_back("0");
    if (line.starts_with(".array")) others.emplace_back(tokens_of(line).back().text);
  }
  for (const std::string& other : others) {
    if (other == name) continue;
    Draft draft = site.draft;
    for (std::size_t at = scope.first; at < scope.end; ++at) rename(draft[at], name, other);
    const Span gone =
        is_header(line) ? jitcode_around(site.draft, site.line) : Span{site.line, site.line + 1};
    if (site.offer(without(std::move(draft), gone))) return true;
  }
  return false;
}

// Such as a push and its pop, which are valid only together.
bool drop_with_partner(const Site& site) {
  const std::size_t end = std::min(site.draft.size(), site.line + kFarthestPartner);
  for (std::size_t partner = site.line + 1; partner < end; ++partner) {
    if (site.offer(without(without(site.draft, partner), site.line)) ||
        site.offer(without(site.draft, {site.line, partner + 1})))
      return true;
  }
  return false;
}

bool jump_always(const Site& site) {
  const std::string& line = site.draft[site.line];
  if (!is_op(line)) return false;
  const Span body = jitcode_around(site.draft, site.line);
  for (const Token& token : tokens_of(line)) {
    for (std::size_t at = body.first; at < body.end; ++at) {
      if (site.draft[at] == fmt::format("{}:", token.text) &&
          offer_line(site, fmt::format("    goto {}", token.text)))
        return true;
    }
  }
  return false;
}

bool use_constants(const Site& site) {
  if (!is_op(site.draft[site.line])) return false;
  for (const Token& token : tokens_of(site.draft[site.line])) {
    if (!token.is_register() || token.is_result) continue;
    Texts choices;
    add_choice(choices, constant(site.readings.value(site.line, token.text)));
    add_plain_constants(choices, site.draft, token.text);
    for (const std::string& choice : choices) {
      if (offer_part(site, {token.at, token.at + token.text.size()}, choice)) return true;
    }
  }
  return false;
}

// Of a list, a call, a declaration or a switch.
bool drop_item(const Site& site) {
  const std::string_view line = site.draft[site.line];
  std::vector<std::size_t> starts;  // of the current item at each depth
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool closes = std::string_view(")]}").find(line[at]) != std::string_view::npos;
    if (std::string_view("([{").find(line[at]) != std::string_view::npos) starts.push_back(at + 1);
    if (starts.empty() || (!closes && line[at] != ',')) continue;
    Span item = {starts.back(), at};
    if (line[item.first - 1] == ',') {
      --item.first;
      if (line[at - 1] == ' ') --item.end;
    } else if (!closes) {
      item.end += line[item.first] == ' ' ? 1U : 2U;
    }
    if (item.first < item.end && offer_part(site, item, "")) return true;
    starts.back() = at + 1;
    if (closes) starts.pop_back();
  }
  return false;
}

bool shorten_numbers(const Site& site) {
  for (const Token& token : tokens_of(site.draft[site.line])) {
    const std::size_t sigil = token.text.starts_with('$') ? 1 : 0;
    const std::string_view number = token.text.substr(sigil);
    if (number.size() < 2 || number.find_first_not_of("0123456789.e+-") != std::string_view::npos)
      continue;
    const bool is_float = number.find_first_of(".e") != std::string_view::npos;
    for (const std::string_view plain : {"0", "1", "-1", "2"}) {
      if (offer_part(site, {token.at + sigil, token.at + token.text.size()},
                     fmt::format("{}{}", plain, is_float ? ".0" : "")))
        return true;
    }
  }
  return false;
}

constexpr auto kCutting =
    std::to_array<Edit>({drop_jitcode, call_directly, return_early, forward_result, merge_names});
constexpr auto kPolishing = std::to_array<Edit>(
    {drop_with_partner, jump_always, use_constants, drop_item, shorten_numbers});

}  // namespace

std::span<const Edit> cutting_edits() { return kCutting; }
std::span<const Edit> polishing_edits() { return kPolishing; }

}  // namespace jitcode::fuzz
