#include <jitcode/tools/scaffold/layout.hpp>

#include <fmt/format.h>

#include <jitcode/runtime/pattern.hpp>

namespace jitcode::scaffold {

Literal named(std::string name) { return {.form = Literal::Form::name, .name = std::move(name)}; }

Literal number(Kind kind, std::uint64_t bits) {
  if (kind == Kind::ref) return {};
  if (kind == Kind::float_) return {.form = Literal::Form::real, .real = from_word<Float>(bits)};
  return {.form = Literal::Form::integer, .integer = from_word<Int>(bits)};
}

bool Directive::fits(std::size_t width) const {
  return text_.size() - (text_.rfind('\n') + 1) + width <= kLineWidth;
}

void Directive::new_line() { text_ += '\n' + std::string(indent_, ' '); }

Directive& Directive::operator<<(std::string_view words) {
  text_ += words;
  return *this;
}

Directive& Directive::operator<<(const Literal& value) {
  const std::string flat = format_pattern(value);
  if (value.items.empty() || fits(flat.size())) return *this << flat;
  const bool is_record = value.form == Literal::Form::record;
  *this << value.name << (!is_record ? "[" : value.name.empty() ? "{" : " {");
  add_lines(value.items, is_record ? '}' : ']');
  return *this;
}

// Short items share lines.
void Directive::add_lines(std::span<const Literal> items, char closer) {
  indent_ += kIndent;
  bool may_share = false;
  for (const Literal& item : items) {
    const std::string label = item.field.empty() ? "" : item.field + ": ";
    if (may_share && item.items.empty() && fits(label.size() + format_pattern(item).size() + 2)) {
      text_ += ", ";
    } else {
      new_line();
    }
    *this << label << item;
    may_share = item.items.empty();
  }
  indent_ -= kIndent;
  new_line();
  text_ += closer;
}

Directive& Directive::add_arguments(std::span<const Literal> values) {
  std::string flat;
  for (const Literal& value : values) flat += (flat.empty() ? "" : ", ") + format_pattern(value);
  if (values.empty() || fits(flat.size() + 2)) return *this << "(" << flat << ")";
  text_ += '(';
  add_lines(values, ')');
  return *this;
}

Directive& Directive::add_members(std::span<const std::string> items) {
  const std::string flat = fmt::format("{}", fmt::join(items, ", "));
  if (items.empty()) return *this << " {}";
  if (fits(flat.size() + 5) && flat.find('\n') == std::string::npos)
    return *this << " { " << flat << " }";
  text_ += " {\n";
  for (const std::string& item : items) text_ += std::string(kIndent, ' ') + item + '\n';
  return *this << "}";
}

}  // namespace jitcode::scaffold
