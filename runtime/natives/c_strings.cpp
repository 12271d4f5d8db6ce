// C's <string.h> on raw memory, and its <ctype.h> in the "C" locale.
#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>

#include <jitcode/runtime/natives/native.hpp>
#include <jitcode/runtime/raw_access.hpp>

namespace jitcode {
namespace {

Int length(Cpu& cpu, Int address) { return std::ssize(raw_text(cpu, address)); }

void move(Cpu& cpu, Int target, Int source, Int count) {
  if (count == 0) return;
  const std::span<std::byte> from = raw_bytes(cpu, source, to_word(count), Access::read);
  const std::span<std::byte> to = raw_bytes(cpu, target, to_word(count), Access::write);
  if (!cpu.has_stopped() && cpu.work(to.size())) std::memmove(to.data(), from.data(), to.size());
}

void fill(Cpu& cpu, Int target, Int byte, Int count) {
  if (count == 0) return;
  const std::span<std::byte> to = raw_bytes(cpu, target, to_word(count), Access::write);
  if (cpu.work(to.size())) std::ranges::fill(to, static_cast<std::byte>(byte));
}

bool is_byte(Int code) { return code == static_cast<unsigned char>(code); }

Int is_alphanumeric(Cpu& /*cpu*/, Int code) {
  return is_byte(code) && absl::ascii_isalnum(static_cast<unsigned char>(code)) ? 1 : 0;
}

template <char (*kConvert)(unsigned char)>
Int change_case(Cpu& /*cpu*/, Int code) {
  return is_byte(code) ? static_cast<unsigned char>(kConvert(static_cast<unsigned char>(code)))
                       : code;
}

// RPython declares memcpy and memset with no result.
constexpr std::array kCStringNatives = {
    by_name<length>("c.strlen"),
    by_name<move>("c.memcpy"),
    by_name<move>("c.memmove"),
    by_name<fill>("c.memset"),
    by_name<is_alphanumeric>("c.isalnum"),
    by_name<change_case<absl::ascii_tolower>>("c.tolower"),
    by_name<change_case<absl::ascii_toupper>>("c.toupper"),
};

}  // namespace

std::span<const Native> c_string_natives() { return kCStringNatives; }

}  // namespace jitcode
