#include <jitcode/tools/bridge/random_inputs.hpp>

#include <array>
#include <bit>
#include <limits>

namespace jitcode::bridge {
namespace {

using Form = Literal::Form;
using Floats = std::numeric_limits<double>;

constexpr auto kEdgeBits = std::to_array<unsigned>({0, 6, 7, 8, 15, 16, 31, 32, 53, 62, 63, 63});

constexpr auto kEdgeFloats =
    std::to_array<double>({0.0, 1.0, 0.5, 0.1, 1.5, 2.5, 1e-5, 1e16, 1e22, 0x1p31, 0x1p53, 0x1p63,
                           0x1p64, Floats::max(), Floats::min(), Floats::denorm_min(),
                           Floats::epsilon(), Floats::infinity(), Floats::quiet_NaN()});

constexpr auto kEdgeTexts =
    std::to_array<std::u32string_view>({U"", U"", U" ", U"a", U"0", U"-1", U"42", U"1.5", U"abc",
                                        U"a b,c", U" Ab\n", U"aaaa", U"9223372036854775808"});

constexpr auto kCharacters =
    std::to_array<char32_t>({'a', 'b', 'z', 'A', '0', '9', ' ', ',', '-', '\n', 0, 0x7F, 0xFF});
constexpr auto kWideCharacters = std::to_array<char32_t>({0x100, 0x20AC, 0xFFFF, 0x10FFFF});

Literal integer(std::int64_t value) { return {.form = Form::integer, .integer = value}; }

}  // namespace

RandomInputs::RandomInputs(const Bytecode& bytecode, std::uint64_t seed) : engine_(seed) {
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

// Half are small, since a large one is often a count that no run would live to reach.
std::int64_t RandomInputs::make_int() {
  const std::uint64_t nudge = below(3) - 1;
  const std::uint64_t sign = below(2) == 0 ? 1 : ~std::uint64_t{0};
  const std::uint64_t bits = engine_();
  switch (below(10)) {
    case 0: return static_cast<std::int64_t>(nudge);
    case 1:
    case 2:
    case 3: return static_cast<std::int64_t>(below(16)) - 3;
    case 4: return static_cast<std::int64_t>(sign * below(300));
    case 5: return static_cast<std::int64_t>(static_cast<std::uint64_t>(pick(constants_)) + nudge);
    case 6:
    case 7: return static_cast<std::int64_t>((sign << pick(kEdgeBits)) + nudge);
    case 8: return static_cast<std::int64_t>(sign * (bits >> below(64)));
    default: return static_cast<std::int64_t>(bits);
  }
}

double RandomInputs::make_float() {
  switch (below(6)) {
    case 0: return static_cast<double>(make_int());
    case 1: return (static_cast<double>(below(2001)) - 1000) / 100;
    case 2: return std::bit_cast<double>(engine_());
    default: {
      const double edge = pick(kEdgeFloats);
      return below(2) == 0 ? edge : -edge;
    }
  }
}

std::u32string RandomInputs::make_text(bool is_unicode) {
  if (below(2) == 0) return std::u32string(pick(kEdgeTexts));
  std::u32string text(below(12), 0);
  for (char32_t& character : text)
    character = is_unicode && below(4) == 0 ? pick(kWideCharacters) : pick(kCharacters);
  return text;
}

Literal RandomInputs::make_ref() {
  if (below(8) == 0) return {.form = Form::null};
  if (!objects_.empty() && below(4) != 0) return {.form = Form::name, .name = pick(objects_)};
  if (below(2) == 0) return make(below(4) == 0 ? "unicode" : "str");
  const std::string_view item = below(4) == 0 ? "float" : "int";
  Literal array = {.form = Form::array};
  array.items.resize(below(8));
  for (Literal& value : array.items) value = make(item);
  return array;
}

Literal RandomInputs::make(std::string_view type) {
  if (type == "ref") return make_ref();
  if (type == "float") return {.form = Form::real, .real = make_float()};
  if (type == "str") return {.form = Form::bytes, .text = make_text(false)};
  if (type == "unicode") return {.form = Form::unicode, .text = make_text(true)};
  if (type == "bool") return integer(static_cast<std::int64_t>(below(2)));
  return integer(type == "char" ? make_int() & 0xFF : make_int());
}

void RandomInputs::vary(std::vector<Literal>& arguments) {
  for (Literal& argument : arguments) {
    if (argument.form == Form::integer && below(4) != 0) argument.integer = make_int();
    if (argument.form == Form::real && below(4) != 0) argument.real = make_float();
  }
}

}  // namespace jitcode::bridge
