#include <jitcode/interp/threaded/form.hpp>

#include <fmt/core.h>

namespace jitcode::threaded {
namespace {

#define JITCODE_NAME(name) #name,
constexpr auto kActionNames = std::to_array<std::string_view>({JITCODE_ACTIONS(JITCODE_NAME)});

std::string spell(const Form& form) {
  std::string spelling;
  for (std::uint8_t input = 0; input < form.input_count; ++input)
    spelling += form.constant_at == input ? 'c' : form.takes(in_accumulator(input)) ? 'a' : 's';
  if (form.takes(kTypeKnown)) spelling += '!';
  if (form.takes(kNoBarrier)) spelling += '+';
  if (form.is_negated) spelling += '~';
  return spelling;
}

}  // namespace

std::string format_form(const Form& form) {
  std::string text(form.op != Op::live ? info(form.op).name
                                       : kActionNames.at(static_cast<std::size_t>(form.action)));
  if (form.op == Op::goto_) text += '_';
  if (form.scalar != Scalar::i64) text += fmt::format(", {}", name_of(form.scalar));
  const std::string spelling = spell(form);
  return spelling.empty() ? text : fmt::format("{}, \"{}\"", text, spelling);
}

}  // namespace jitcode::threaded
