// What string ops and string natives share. `Char` is std::uint8_t or char32_t.
#pragma once

#include <algorithm>
#include <span>

#include <jitcode/runtime/access.hpp>

namespace jitcode {

template <class Char>
Ref new_string(Cpu& cpu, Int length) {
  return cpu.allocate(cpu.program.types[kStringTypeOf<Char>], length);
}

// Empty after a fault.
template <class Char>
std::span<Char> substring(Cpu& cpu, Ref string, Int start, Int count) {
  const std::span<Char> all = characters<Char>(cpu, string);
  if (!check_range(cpu, start, count, std::ssize(all)) ||
      !cpu.work(static_cast<std::size_t>(count)))
    return {};
  return all.subspan(static_cast<std::size_t>(start), static_cast<std::size_t>(count));
}

// RPython's default, which is CPython 2.7's. The string keeps it, and 0 there means "not yet".
template <class Char>
Int keep_hash(Ref string) {
  constexpr Word kMultiplier = 1'000'003;
  constexpr Word kInsteadOfZero = 29'872'897;
  const std::span<Char> text = characters_of<Char>(string);
  Word hash = text.empty() ? ~Word{0} : Word{text[0]} << 7;
  for (const Char character : text) hash = (hash * kMultiplier) ^ character;
  hash ^= text.size();
  store(string.at(kStringHashOffset), hash == 0 ? kInsteadOfZero : hash);
  return load<Int>(string.at(kStringHashOffset));
}

template <class Char>
Int string_hash(Cpu& cpu, Ref string) {
  if (string.is_null()) return 0;
  const std::span<Char> text = characters<Char>(cpu, string);
  if (cpu.has_stopped()) return 0;
  if (const Int kept = load<Int>(string.at(kStringHashOffset))) return kept;
  cpu.work(text.size());
  return keep_hash<Char>(string);
}

}  // namespace jitcode
