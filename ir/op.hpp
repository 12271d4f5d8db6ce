// The op table, parsed at compile time from ops.def.
//
// A signature lists an op's operands, then `->` and its result:
//   i r f            a register or constant of that kind
//   I R F            a list of them
//   label, cases     a jump target; a SwitchDictDescr
//   size, field, rawfield, array, rawarray, interior, call, jitcode
//                    a descr; `.i`, `.r` or `.f` gives the kind that the op moves through it
//   temp.K, exception  a register of the frame that the text does not spell
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <jitcode/ir/register.hpp>

namespace jitcode {

enum class Op : std::uint8_t {
#define JITCODE_OP_GROUP(title)
#define JITCODE_OP(number, name, ...) name = (number),
#include <jitcode/ir/ops.def>
};

enum class Role : std::uint8_t {
  value,
  list,
  label,
  cases,
  size,
  field,
  raw_field,
  array,
  raw_array,
  interior,
  call,
  jitcode,
};

constexpr bool is_descr(Role role) { return role >= Role::size; }

struct Parameter {
  Role role = Role::value;
  Kind kind = Kind::void_;
};

struct OpTraits {
  bool is_hint = false;       // running it does nothing, whatever its operands are
  bool falls_through = true;  // the next op can follow it
  bool can_raise = false;     // a catch_exception after it can catch
  bool returns = false;
  bool calls = false;
};

struct OpInfo : OpTraits {
  static constexpr std::size_t kMaxParameters = 7;

  std::string_view name;
  std::array<Parameter, kMaxParameters> parameter_storage{};
  std::size_t parameter_count = 0;
  Kind result = Kind::void_;  // of the register after `->`
  std::optional<Register> implicit_read;
  std::optional<Register> implicit_write;

  [[nodiscard]] constexpr std::span<const Parameter> parameters() const {
    return {parameter_storage.data(), parameter_count};
  }

  [[nodiscard]] constexpr bool has(Role role) const {
    for (const Parameter& parameter : parameters()) {
      if (parameter.role == role) return true;
    }
    return false;
  }

  // Of the register that it sets, spelled or not.
  [[nodiscard]] constexpr Kind written_kind() const {
    return implicit_write ? implicit_write->kind : result;
  }

  // What a `*_return` op hands back.
  [[nodiscard]] constexpr Kind returned_kind() const { return parameter_storage[0].kind; }
};

namespace op_table {

constexpr OpTraits kPlain{};
constexpr OpTraits kHint{.is_hint = true};
constexpr OpTraits kEnds{.falls_through = false};
constexpr OpTraits kReturns{.falls_through = false, .returns = true};
constexpr OpTraits kRaises{.falls_through = false, .can_raise = true};
constexpr OpTraits kCalls{.can_raise = true, .calls = true};

// In the order of Role, from Role::label on.
constexpr std::array<std::string_view, 10> kRoleWords = {
    "label", "cases",    "size",     "field", "rawfield",
    "array", "rawarray", "interior", "call",  "jitcode"};

constexpr Parameter parse_parameter(std::string_view word) {
  if (word.size() == 1) {
    const bool is_list = word[0] < 'a';
    const char letter = is_list ? static_cast<char>(word[0] - 'A' + 'a') : word[0];
    return {is_list ? Role::list : Role::value, kind_of_letter(letter)};
  }
  const std::size_t dot = word.find('.');
  std::size_t index = 0;
  while (kRoleWords.at(index) != word.substr(0, dot)) ++index;
  return {static_cast<Role>(static_cast<std::size_t>(Role::label) + index),
          dot == std::string_view::npos ? Kind::void_ : kind_of_letter(word.back())};
}

constexpr OpInfo parse_row(std::string_view name, std::string_view signature, OpTraits traits) {
  OpInfo info;
  static_cast<OpTraits&>(info) = traits;
  info.name = name == "live" ? "-live-" : name.substr(0, name.find_last_not_of('_') + 1);
  bool past_arrow = false;
  while (!signature.empty()) {
    const std::string_view word = signature.substr(0, signature.find(' '));
    signature.remove_prefix(std::min(word.size() + 1, signature.size()));
    if (word == "->") {
      past_arrow = true;
    } else if (word == "exception") {
      info.implicit_read = kExceptionRegister;
    } else if (word.starts_with("temp")) {
      (past_arrow ? info.implicit_write : info.implicit_read) =
          temporary(kind_of_letter(word.back()));
    } else if (past_arrow) {
      info.result = kind_of_letter(word[0]);
    } else {
      info.parameter_storage.at(info.parameter_count++) = parse_parameter(word);
    }
  }
  return info;
}

inline constexpr std::size_t kSize =
    std::initializer_list<int>{
#define JITCODE_OP_GROUP(title)
#define JITCODE_OP(number, ...) number,
#include <jitcode/ir/ops.def>
    }
        .size();

inline constexpr std::array<OpInfo, kSize> kRows = [] {
  std::array<OpInfo, kSize> rows{};
#define JITCODE_OP_GROUP(title)
#define JITCODE_OP(number, name, signature, traits, ...) \
  rows.at(number) = parse_row(#name, signature, traits);
#include <jitcode/ir/ops.def>
  return rows;
}();

}  // namespace op_table

inline constexpr std::size_t kOpCount = op_table::kSize;

constexpr const OpInfo& info(Op op) { return op_table::kRows[static_cast<std::size_t>(op)]; }

std::optional<Op> find_op(std::string_view name);

}  // namespace jitcode
