// Ops on byte strings and unicode strings.
#pragma once

#include <cstring>

#include <jitcode/runtime/strings.hpp>

namespace jitcode::ops {

template <class Char>
Int string_length(Cpu& cpu, Ref string) {
  return std::ssize(characters<Char>(cpu, string));
}

template <class Char>
Int get_character(Cpu& cpu, Ref string, Int index) {
  const std::span<Char> text = characters<Char>(cpu, string);
  return check_index(cpu, index, std::ssize(text)) ? text[to_word(index)] : 0;
}

template <class Char>
void set_character(Cpu& cpu, Ref string, Int index, Int character) {
  const std::span<Char> text = characters<Char>(cpu, string);
  if (check_index(cpu, index, std::ssize(text)))
    text[to_word(index)] = static_cast<Char>(character);
}

template <class Char>
void copy_characters(Cpu& cpu, Ref source, Ref target, Int source_start, Int target_start,
                     Int count) {
  const std::span<Char> from = substring<Char>(cpu, source, source_start, count);
  const std::span<Char> to = substring<Char>(cpu, target, target_start, count);
  if (!to.empty()) std::memmove(to.data(), from.data(), from.size_bytes());
}

inline constexpr auto& newstr = new_string<std::uint8_t>;
inline constexpr auto& strlen = string_length<std::uint8_t>;
inline constexpr auto& strgetitem = get_character<std::uint8_t>;
inline constexpr auto& strsetitem = set_character<std::uint8_t>;
inline constexpr auto& copystrcontent = copy_characters<std::uint8_t>;
inline constexpr auto& strhash = string_hash<std::uint8_t>;
inline constexpr auto& newunicode = new_string<char32_t>;
inline constexpr auto& unicodelen = string_length<char32_t>;
inline constexpr auto& unicodegetitem = get_character<char32_t>;
inline constexpr auto& unicodesetitem = set_character<char32_t>;
inline constexpr auto& copyunicodecontent = copy_characters<char32_t>;
inline constexpr auto& unicodehash = string_hash<char32_t>;

}  // namespace jitcode::ops
