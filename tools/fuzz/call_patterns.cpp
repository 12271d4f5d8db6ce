#include <jitcode/tools/fuzz/call_patterns.hpp>

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <jitcode/tools/fuzz/op_patterns.hpp>

namespace jitcode::fuzz {
namespace {

using absl::StrCat;
using Lists = PerKind<std::vector<std::string>>;

bool has_list(const OpInfo& op, Kind kind) {
  return std::ranges::any_of(op.parameters(), [&](const Parameter& parameter) {
    return parameter.role == Role::list && parameter.kind == kind;
  });
}

const OpInfo& pick_op(const Lists& lists, Kind result, std::string_view family, Dice& dice) {
  std::vector<const OpInfo*> fitting;
  for (const OpInfo& op : op_table::kRows) {
    const auto is_passed = [&](Kind kind) { return lists[kind].empty() || has_list(op, kind); };
    if (op.calls && op.result == result && op.name.starts_with(family) &&
        std::ranges::all_of(kValueKinds, is_passed))
      fitting.push_back(&op);
  }
  // The codewriter takes the first that fits.
  return *(dice.percent(60) && !family.empty() ? fitting[0] : dice.pick(fitting));
}

std::string hole(std::string_view mode, const Sort& sort) {
  return std::string("{").append(mode).append(sort.name) + '}';
}

// The operands before the lists.
std::string target_of(const OpInfo& op, const Callee& callee, std::size_t number) {
  if (op.has(Role::jitcode)) return StrCat("<JitCode '", callee.name, "'>");
  if (!op.has(Role::call)) return StrCat("$", number);
  if (op.name.starts_with("residual")) return "$" + callee.name;
  return StrCat(op.result == Kind::ref ? "{maybe}" : "{{index}|{i}}", ", $", callee.name);
}

}  // namespace

std::string call_pattern(const Callee& callee, std::size_t number, std::string_view depth,
                         Dice& dice) {
  const bool is_virtual = callee.is_method && dice.percent(80);
  Lists lists;
  std::string letters;
  for (const Sort* const& sort : callee.parameters) {
    const bool is_self = is_virtual && &sort == &callee.parameters.back();
    lists[sort->kind].push_back(sort->name == "depth" ? std::string(depth)
                                : is_self             ? "{8}"
                                                      : hole("", *sort));
    letters += letter_of(sort->kind);
  }
  const Kind result = callee.result != nullptr ? callee.result->kind : Kind::void_;
  const std::string_view family = is_virtual ? "residual" : dice.percent(65) ? "inline" : "";
  const OpInfo& op = pick_op(lists, result, family, dice);

  std::string text = is_virtual ? "guard_class {8:%Node} -> {7:+vtable}\n"
                                  "getfield_raw_i {7}, FieldDescr<Node_vtable.method> -> {6:+i}\n"
                                : "";
  text.append(op.name) += StrCat(" ", is_virtual ? "{6}" : target_of(op, callee, number));
  // A recursive_call has two lists of each kind, the greens and the reds.
  std::ptrdiff_t lists_left = std::ranges::count(op.parameters(), Role::list, &Parameter::role);
  for (const Parameter& parameter : op.parameters()) {
    if (parameter.role == Role::call) text += StrCat(", <CallDescr(", letters, ") EF=5>");
    if (parameter.role != Role::list) continue;
    std::vector<std::string>& items = lists[parameter.kind];
    const bool is_green = lists_left-- > std::ssize(kValueKinds);
    const auto end = items.begin() + static_cast<std::ptrdiff_t>(
                                         is_green ? dice.below(items.size() + 1) : items.size());
    text += ", " + list_pattern(parameter.kind, absl::StrJoin(items.begin(), end, ", "));
    items.erase(items.begin(), end);
  }
  if (callee.result != nullptr) text += " -> " + hole("=", *callee.result);
  return text + "\n{catch}";
}

}  // namespace jitcode::fuzz
