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
Int string_hash(Cpu& cpu, Ref string) {
  constexpr Word kMultiplier = 1'000'003;
  constexpr Word kInsteadOfZero = 29'872'897;
  if (string.is_null()) return 0;
  const std::span<Char> text = characters<Char>(cpu, string);
  if (cpu.has_stopped()) return 0;
  if (const Int cached = load<Int>(string.at(kStringHashOffset))) return cached;
  Word hash = text.empty() ? ~Word{0} : Word{text[0]} << 7;
  for (const Char character : text) hash = (hash * kMultiplier) ^ character;
  hash ^= text.size();
  cpu.work(text.size());
  store(string.at(kStringHashOffset), hash == 0 ? kInsteadOfZero : hash);
  return load<Int>(string.at(kStringHashOffset));
}

}  // namespace jitcode
