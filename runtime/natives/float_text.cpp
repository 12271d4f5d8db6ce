// Floats to and from decimal digits, with the interface of the dtoa.c that RPython links to.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <jitcode/runtime/natives/native.hpp>
#include <jitcode/runtime/raw_access.hpp>

namespace jitcode {
namespace {

constexpr Int kShortestMode = 0;
constexpr Int kSignificantDigitsMode = 2;
constexpr Int kDecimalPlacesMode = 3;
constexpr Int kPointOfNonFinite = 9999;
constexpr int kMostDigits = 767;  // that a float can have

// 0.digits * 10**point, with no zero at either end of the digits.
struct Decimal {
  std::string digits;
  Int point = 0;
};

void trim(std::string& digits, char last) { digits.erase(digits.find_last_not_of(last) + 1); }

template <class... Precision>
Decimal to_decimal(Float magnitude, Precision... precision) {
  std::array<char, kMostDigits + sizeof "0.e+308"> buffer{};
  char* const end = std::to_chars(buffer.begin(), buffer.end(), magnitude,
                                  std::chars_format::scientific, precision...)
                        .ptr;
  char* const exponent = std::find(buffer.begin(), end, 'e');
  Decimal decimal = {std::string(buffer.begin(), exponent),
                     std::stoi(std::string(exponent + 1, end)) + 1};
  std::erase(decimal.digits, '.');
  trim(decimal.digits, '0');
  return decimal;
}

// A tie goes to the even digit. No digits may be left.
void round_to(Decimal& exact, Int count) {
  std::string& digits = exact.digits;
  if (count >= std::ssize(digits)) return;
  const auto kept = static_cast<std::size_t>(std::max<Int>(count, 0));
  const std::string_view rest = std::string_view(digits).substr(kept);
  const bool is_odd = kept > 0 && digits[kept - 1] % 2 == 1;
  const bool goes_up = count >= 0 && (rest > "5" || (rest == "5" && is_odd));
  digits.resize(kept);
  trim(digits, goes_up ? '9' : '0');
  if (!goes_up) return;
  if (digits.empty()) {
    exact = {"1", exact.point + 1};
  } else {
    ++digits.back();
  }
}

Decimal digits_of(Float magnitude, Int mode, Int count) {
  if (!std::isfinite(magnitude))
    return {std::isnan(magnitude) ? "NaN" : "Infinity", kPointOfNonFinite};
  if (magnitude == 0) return {"0", 1};
  if (mode == kShortestMode) return to_decimal(magnitude);
  Decimal decimal = to_decimal(magnitude, kMostDigits);
  round_to(decimal, mode == kDecimalPlacesMode ? decimal.point + count : std::max<Int>(count, 1));
  if (decimal.digits.empty()) decimal.point = -count;
  return decimal;
}

Int dtoa(Cpu& cpu, Float value, Int mode, Int count, Int point_address, Int sign_address,
         Int end_address) {
  if (mode != kShortestMode && mode != kSignificantDigitsMode && mode != kDecimalPlacesMode) {
    cpu.stop(Trap::call, fmt::format("dtoa has the modes 0, 2 and 3, and not {}", mode));
    return 0;
  }
  const Decimal decimal = digits_of(std::fabs(value), mode, static_cast<std::int32_t>(count));
  const Int text = raw_malloc(cpu, std::ssize(decimal.digits) + 1);
  std::ranges::copy_n(std::as_bytes(std::span(decimal.digits)).begin(),
                      text == 0 ? 0 : std::ssize(decimal.digits),
                      raw_bytes(cpu, text, decimal.digits.size(), Access::write).begin());
  store_raw(cpu, point_address, static_cast<std::int32_t>(decimal.point));
  store_raw(cpu, sign_address, std::int32_t{std::signbit(value) ? 1 : 0});
  if (end_address != 0) store_raw(cpu, end_address, text + std::ssize(decimal.digits));
  return text;
}

// Unlike C's, it takes no leading space, no hexadecimal, and no name such as `inf`.
Float strtod(Cpu& cpu, Int address, Int end_address) {
  const std::string_view text = raw_text(cpu, address);
  const std::string_view bare = text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  Float value = 0;
  std::size_t length = 0;
  if (!bare.empty() &&
      (bare[0] == '.' || absl::ascii_isdigit(static_cast<std::uint8_t>(bare[0])))) {
    // from_chars finds the end, but gives no value for a number that is out of range.
    const char* const end = std::from_chars(bare.begin(), bare.end(), value).ptr;
    length = static_cast<std::size_t>(end - text.begin());
    if (!absl::SimpleAtod(std::string(text.substr(0, length)), &value)) length = 0;
  }
  if (end_address != 0) store_raw(cpu, end_address, address + static_cast<Int>(length));
  return value;
}

constexpr std::array kFloatTextNatives = {
    by_name<dtoa>("c._PyPy_dg_dtoa"),
    by_name<raw_free>("c._PyPy_dg_freedtoa"),
    by_name<strtod>("c._PyPy_dg_strtod"),
};

}  // namespace

std::span<const Native> float_text_natives() { return kFloatTextNatives; }

}  // namespace jitcode
