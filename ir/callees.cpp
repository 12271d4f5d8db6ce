#include <jitcode/ir/callees.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace jitcode {

std::optional<std::int64_t> jitdriver_of(const ModuleTables& tables,
                                         const Instruction& instruction) {
  const OpInfo& op = info(instruction.op);
  const bool is_recursive_call = op.calls && !op.has(Role::call) && !op.has(Role::jitcode);
  if (!is_recursive_call && instruction.op != Op::jit_merge_point) return std::nullopt;
  const Operand& first = instruction.operands[0];
  if (first.form != Operand::Form::constant) return std::nullopt;
  const Literal& number = tables.constants[first.index];
  return number.form == Literal::Form::integer ? std::optional(number.integer) : std::nullopt;
}

std::string function_name(const Literal& constant) {
  if (constant.form == Literal::Form::bytes) return {constant.text.begin(), constant.text.end()};
  return constant.form == Literal::Form::function || constant.form == Literal::Form::name
             ? constant.name
             : "";
}

std::optional<NamedCall> named_call(const ModuleTables& tables, const Instruction& instruction) {
  const OpInfo& op = info(instruction.op);
  if (!op.calls) return std::nullopt;
  NamedCall call;
  call.arguments = arguments_of(instruction);
  call.result = op.result;
  if (op.has(Role::jitcode)) {
    call.name = tables.descrs[instruction.operands[0].index].name;
    return call;
  }
  call.operand = function_operand(instruction.op);
  if (call.operand == kNone) return std::nullopt;
  const Operand& function = instruction.operands[call.operand];
  if (function.form != Operand::Form::constant) return std::nullopt;
  const Literal& constant = tables.constants[function.index];
  call.name = function_name(constant);
  if (call.name.empty()) return std::nullopt;
  call.is_residual = true;
  return call;
}

std::string dump_file_name(std::string_view jitcode) {
  constexpr std::size_t kLongest = 60;
  std::string name(jitcode);
  std::erase_if(name,
                [](char character) { return character == '.' || !is_word_character(character); });
  return name.substr(0, kLongest);
}

std::string portal_file_name(std::int64_t jitdriver) {
  return fmt::format("{:02}_portal_runner", jitdriver);
}

std::string_view without_namesake_number(std::string_view file_name) {
  const std::size_t last = file_name.find_last_not_of("0123456789");
  const bool is_numbered =
      last != std::string_view::npos && last + 1 < file_name.size() && file_name[last] == '.';
  return is_numbered ? file_name.substr(0, last) : file_name;
}

bool JitcodeIndex::add(const JitcodeHead& head) {
  const auto number = static_cast<std::uint32_t>(entries_.size());
  const bool is_numbered = without_namesake_number(head.name) != head.name;
  entries_.push_back({std::string(without_namesake_number(head.name)), head.signature,
                      head.is_named_by_file(),
                      is_numbered && head.origin == JitcodeHead::Origin::file});
  if (head.is_named_by_file()) {
    by_file_name_[dump_file_name(without_namesake_number(head.name))].push_back(number);
  }
  return by_name_.emplace(head.name, number).second;
}

std::uint32_t JitcodeIndex::find(std::string_view name) const {
  const auto found = by_name_.find(absl::string_view(name.data(), name.size()));
  return found == by_name_.end() ? kNone : found->second;
}

std::vector<std::uint32_t> JitcodeIndex::candidates(const NamedCall& call) const {
  const std::uint32_t exact = find(call.name);
  if (exact != kNone && !entries_[exact].is_named_by_file) return {exact};
  if (call.is_residual || by_file_name_.empty()) return {};
  const auto namesakes = by_file_name_.find(dump_file_name(call.name));
  if (namesakes == by_file_name_.end()) return {};
  if (namesakes->second.size() == 1 && entries_[namesakes->second[0]].has_unseen_namesake)
    return {};
  std::vector<std::uint32_t> fitting;
  std::ranges::copy_if(namesakes->second, std::back_inserter(fitting), [&](std::uint32_t number) {
    return entries_[number].signature.fits(call.arguments, call.result);
  });
  // A log gives whole names, where a file's is cut down.
  const auto is_only_alike = [&](std::uint32_t number) {
    return entries_[number].unnumbered_name != call.name;
  };
  if (!std::ranges::all_of(namesakes->second, is_only_alike)) std::erase_if(fitting, is_only_alike);
  return fitting;
}

Overrides::Overrides(const ModuleTables& tables) : tables_(&tables) {
  for (const BindingDecl& binding : tables.declarations.bindings) {
    if (binding.site) {
      sites_.emplace(binding.site->jitcode, binding.site->offset,
                     binding.site->operand.value_or(kNone));
    } else {
      texts_.insert(binding.text);
    }
  }
  for (const StubDecl& stub : tables.declarations.stubs) {
    if (!stub.test && !stub.call.arguments) stubs_.insert(stub.call.name);
  }
}

bool Overrides::redirects(const Listing& listing, const Instruction& instruction,
                          const NamedCall& call) const {
  if (stubs_.contains(call.name) || sites_.contains({listing.name, instruction.offset, kNone}) ||
      sites_.contains({listing.name, instruction.offset, call.operand})) {
    return true;
  }
  const std::uint32_t callee = instruction.operands[call.operand].index;
  return !texts_.empty() && texts_.contains(call.is_residual ? "$" + tables_->constants.text(callee)
                                                             : tables_->descrs.text(callee));
}

}  // namespace jitcode
