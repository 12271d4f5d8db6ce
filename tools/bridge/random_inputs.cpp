#include <jitcode/tools/bridge/random_inputs.hpp>

#include <algorithm>
#include <array>

namespace jitcode::bridge {
namespace {

using Form = Literal::Form;

constexpr auto kEdgeTexts =
    std::to_array<std::u32string_view>({U"", U"", U" ", U"a", U"0", U"-1", U"42", U"1.5", U"abc",
                                        U"a b,c", U" Ab\n", U"aaaa", U"9223372036854775808"});

constexpr auto kCharacters =
    std::to_array<char32_t>({'a', 'b', 'z', 'A', '0', '9', ' ', ',', '-', '\n', 0, 0x7F, 0xFF});
constexpr auto kWideCharacters = std::to_array<char32_t>({0x100, 0x20AC, 0xFFFF, 0x10FFFF});

Literal integer(std::int64_t value) { return {.form = Form::integer, .integer = value}; }

}  // namespace

RandomInputs::RandomInputs(const Bytecode& bytecode, std::uint64_t seed) : dice_(seed) {
  constants_.push_back(0);
  for (std::uint32_t index = 0; index < bytecode.constants.size(); ++index) {
    if (bytecode.constants[index].form == Form::integer)
      constants_.push_back(bytecode.constants[index].integer);
  }
  for (const Jitcode& jitcode : bytecode.jitcodes) {
    for (const std::vector<Case>& cases : jitcode.switches) {
      for (const Case& entry : cases) constants_.push_back(entry.key);
    }
  }
  for (const ObjectDecl& object : bytecode.declarations.objects) {
    const Literal& value = object.value;
    const auto is_its_raw_type = [&](const TypeDecl& type) {
      return type.form == TypeDecl::Form::raw && type.name == value.name;
    };
    const bool has_contents = value.form == Form::record || value.form == Form::array ||
                              value.form == Form::bytes || value.form == Form::unicode;
    if (has_contents && !value.is_raw &&
        std::ranges::none_of(bytecode.declarations.types, is_its_raw_type))
      objects_.push_back(object.name);
  }
}

std::u32string RandomInputs::make_text(bool is_unicode) {
  if (dice_.below(2) == 0) return std::u32string(dice_.pick(kEdgeTexts));
  std::u32string text(dice_.below(12), 0);
  for (char32_t& character : text)
    character =
        is_unicode && dice_.below(4) == 0 ? dice_.pick(kWideCharacters) : dice_.pick(kCharacters);
  return text;
}

Literal RandomInputs::make_ref() {
  if (dice_.below(8) == 0) return {.form = Form::null};
  if (!objects_.empty() && dice_.below(4) != 0)
    return {.form = Form::name, .name = dice_.pick(objects_)};
  if (dice_.below(2) == 0) return make(dice_.below(4) == 0 ? "unicode" : "str");
  const std::string_view item = dice_.below(4) == 0 ? "float" : "int";
  Literal array = {.form = Form::array};
  array.items.resize(dice_.below(8));
  for (Literal& value : array.items) value = make(item);
  return array;
}

Literal RandomInputs::make(std::string_view type) {
  if (type == "ref") return make_ref();
  if (type == "float") return {.form = Form::real, .real = dice_.make_float(constants_)};
  if (type == "str") return {.form = Form::bytes, .text = make_text(false)};
  if (type == "unicode") return {.form = Form::unicode, .text = make_text(true)};
  if (type == "bool") return integer(static_cast<std::int64_t>(dice_.below(2)));
  return integer(type == "char" ? dice_.make_int(constants_) & 0xFF : dice_.make_int(constants_));
}

void RandomInputs::vary(std::vector<Literal>& arguments) {
  for (Literal& argument : arguments) {
    if (argument.form == Form::integer && dice_.below(4) != 0)
      argument.integer = dice_.make_int(constants_);
    if (argument.form == Form::real && dice_.below(4) != 0)
      argument.real = dice_.make_float(constants_);
  }
}

}  // namespace jitcode::bridge
