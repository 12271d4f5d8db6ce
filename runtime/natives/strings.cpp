// The helpers of rpython/rtyper/lltypesystem/rstr.py and ll_str.py.
#include <algorithm>
#include <array>
#include <string>

#include <fmt/core.h>
#include <boost/algorithm/searching/knuth_morris_pratt.hpp>

#include <jitcode/runtime/natives/native.hpp>
#include <jitcode/runtime/raw_access.hpp>
#include <jitcode/runtime/strings.hpp>

namespace jitcode {
namespace {

using Byte = std::uint8_t;

template <class Char>
std::span<Char> whole(Cpu& cpu, Ref string) {
  const std::span<Char> text = characters<Char>(cpu, string);
  return cpu.work(text.size()) ? text : std::span<Char>();
}

template <class Char, class... Pieces>
Ref make_string(Cpu& cpu, const Pieces&... pieces) {
  const Ref string = cpu.has_stopped() ? Ref() : new_string<Char>(cpu, (std::ssize(pieces) + ...));
  if (string.is_null()) return {};
  auto end = characters<Char>(cpu, string).begin();
  ((end = std::copy(pieces.begin(), pieces.end(), end)), ...);
  return string;
}

template <class Char>
struct Strings {
  using Text = std::span<Char>;

  static Ref concat(Cpu& cpu, Ref a, Ref b) {
    return make_string<Char>(cpu, whole<Char>(cpu, a), whole<Char>(cpu, b));
  }

  static Ref slice(Cpu& cpu, Ref string, Int start, Int stop) {
    if (start >= 0 && stop < start) return new_string<Char>(cpu, 0);
    return make_string<Char>(cpu,
                             substring<Char>(cpu, string, start, start < 0 ? 1 : stop - start));
  }

  static bool equal_nonnull(Cpu& cpu, Ref a, Ref b) {
    return std::ranges::equal(whole<Char>(cpu, a), whole<Char>(cpu, b));
  }

  static bool equal(Cpu& cpu, Ref a, Ref b) {
    if (!cpu.check_known(a) || !cpu.check_known(b)) return false;
    return a == b || (!a.is_null() && !b.is_null() && equal_nonnull(cpu, a, b));
  }

  static bool slice_equals(Cpu& cpu, Ref a, Int start, Int count, Ref b) {
    const Text other = characters<Char>(cpu, b);
    return std::ssize(other) == count &&
           std::ranges::equal(substring<Char>(cpu, a, start, count), other);
  }

  // For strings that are known to be equally long.
  static bool starts_same(Cpu& cpu, Ref a, Ref b) {
    return slice_equals(cpu, b, 0, std::ssize(characters<Char>(cpu, a)), a);
  }

  static bool slice_equals_nullable(Cpu& cpu, Ref a, Int start, Int count, Ref b) {
    return !b.is_null() && slice_equals(cpu, a, start, count, b);
  }

  static bool slice_equals_char(Cpu& cpu, Ref string, Int start, Int count, Char character) {
    return count == 1 &&
           std::ranges::equal(substring<Char>(cpu, string, start, 1), std::array{character});
  }

  static bool equals_char(Cpu& cpu, Ref string, Char character) {
    return std::ranges::equal(characters<Char>(cpu, string), std::array{character});
  }

  static bool nullable_equals_char(Cpu& cpu, Ref string, Char character) {
    return !string.is_null() && equals_char(cpu, string, character);
  }

  // RPython's gives 1 for two NULLs and 0 for one.
  static Int compare(Cpu& cpu, Ref a, Ref b) {
    if (!cpu.check_known(a) || !cpu.check_known(b)) return 0;
    if (a.is_null() || b.is_null()) return a == b ? 1 : 0;
    const Text left = whole<Char>(cpu, a);
    const Text right = whole<Char>(cpu, b);
    const auto [in_left, in_right] = std::ranges::mismatch(left, right);
    if (in_left == left.end() || in_right == right.end())
      return std::ssize(left) - std::ssize(right);
    return Int{*in_left} - Int{*in_right};
  }

  static void copy_to_raw(Cpu& cpu, Ref string, Int address, Int start, Int count) {
    const std::span<const std::byte> source =
        std::as_bytes(substring<Char>(cpu, string, start, count));
    if (source.empty()) return;
    const std::span<std::byte> target = raw_bytes(cpu, address, source.size(), Access::write);
    if (!target.empty()) std::ranges::copy(source, target.begin());
  }

  static bool starts_with(Cpu& cpu, Ref string, Ref prefix) {
    const Text wanted = whole<Char>(cpu, prefix);
    const Text text = characters<Char>(cpu, string);
    return text.size() >= wanted.size() && std::ranges::equal(text.first(wanted.size()), wanted);
  }

  static bool ends_with(Cpu& cpu, Ref string, Ref suffix) {
    const Text wanted = whole<Char>(cpu, suffix);
    const Text text = characters<Char>(cpu, string);
    return text.size() >= wanted.size() && std::ranges::equal(text.last(wanted.size()), wanted);
  }

  // The part from `start` to `end`, which is cut to the string's length.
  static Text window(Cpu& cpu, Ref string, Int start, Int end) {
    end = std::min(end, std::ssize(characters<Char>(cpu, string)));
    return start >= end ? Text() : substring<Char>(cpu, string, start, start < 0 ? 1 : end - start);
  }

  static Int find_char(Cpu& cpu, Ref string, Char character, Int start, Int end) {
    const Text text = window(cpu, string, start, end);
    const auto found = std::ranges::find(text, character);
    return found == text.end() ? -1 : start + (found - text.begin());
  }

  static Int rfind_char(Cpu& cpu, Ref string, Char character, Int start, Int end) {
    const Text text = window(cpu, string, start, end);
    const auto found = std::find(text.rbegin(), text.rend(), character);
    return found == text.rend() ? -1 : start + (text.rend() - found) - 1;
  }

  static Int count_char(Cpu& cpu, Ref string, Char character, Int start, Int end) {
    return std::ranges::count(window(cpu, string, start, end), character);
  }

  static bool contains(Cpu& cpu, Ref string, Char character) {
    return find_char(cpu, string, character, 0, std::numeric_limits<Int>::max()) >= 0;
  }

  // Where `pattern` first starts in the range, in linear time; -1 if nowhere.
  template <class Iterator>
  static Int search(const Iterator& begin, const Iterator& end, const Iterator& pattern,
                    const Iterator& pattern_end) {
    if (pattern == pattern_end) return 0;
    const Iterator found =
        boost::algorithm::knuth_morris_pratt_search(begin, end, pattern, pattern_end).first;
    return found == end ? -1 : found - begin;
  }

  template <bool kFromRight>
  static Int find(Cpu& cpu, Ref string, Ref part, Int start, Int end) {
    start = std::max<Int>(start, 0);
    if (std::min(end, std::ssize(characters<Char>(cpu, string))) < start) return -1;
    const Text text = window(cpu, string, start, end);
    const Text wanted = whole<Char>(cpu, part);
    const Int found = kFromRight
                          ? search(text.rbegin(), text.rend(), wanted.rbegin(), wanted.rend())
                          : search(text.begin(), text.end(), wanted.begin(), wanted.end());
    if (found < 0) return -1;
    return start + (kFromRight ? std::ssize(text) - std::ssize(wanted) - found : found);
  }

  static Ref repeat_char(Cpu& cpu, Char character, Int times) {
    const Ref string = new_string<Char>(cpu, std::max<Int>(times, 0));
    std::ranges::fill(characters<Char>(cpu, string), character);
    return string;
  }

  static Ref join(Cpu& cpu, std::span<const Ref> pieces) {
    Int length = 0;
    for (const Ref piece : pieces) length += std::ssize(characters<Char>(cpu, piece));
    const Ref joined = cpu.has_stopped() ? Ref() : new_string<Char>(cpu, length);
    if (joined.is_null()) return {};
    auto end = characters<Char>(cpu, joined).begin();
    for (const Ref piece : pieces) end = std::ranges::copy(characters<Char>(cpu, piece), end).out;
    return joined;
  }
};

// The name does not say which kind of string is joined; the first item does, if there is one.
Ref join(Cpu& cpu, Int count, Ref array) {
  const Type* const type = array_type(cpu, array);
  if (type == nullptr || !check_range(cpu, 0, count, type->length_of(array))) return {};
  const bool holds_refs = type->has_scalar_items() && type->fields[0].scalar == Scalar::ref;
  if (count > 0 && !holds_refs) {
    stop_at_wrong_type(cpu, array, "an array of strings");
    return {};
  }
  const std::span pieces(reinterpret_cast<const Ref*>(array.at(kArrayItemsOffset)),
                         static_cast<std::size_t>(count));
  if (count == 1) return pieces[0];
  if (!cpu.work(pieces.size_bytes())) return {};
  const bool is_unicode = holds_refs && type->length_of(array) > 0 &&
                          load<Ref>(array.at(kArrayItemsOffset)).is_in({kUnicodeType, 1});
  return is_unicode ? Strings<char32_t>::join(cpu, pieces) : Strings<Byte>::join(cpu, pieces);
}

Ref string_to_unicode(Cpu& cpu, Ref string) {
  const std::span<Byte> text = whole<Byte>(cpu, string);
  if (std::ranges::all_of(text, [](Byte byte) { return byte < 0x80; }))
    return make_string<char32_t>(cpu, text);
  const Type* const error = cpu.program.type_named("exceptions.UnicodeDecodeError");
  if (error != nullptr && error->vtable != 0) {
    cpu.native_exception = cpu.allocate(*error);
  } else {
    cpu.stop(Trap::unbound, "this raises UnicodeDecodeError, which is not declared",
             "add `.class UnicodeDecodeError`");
  }
  return {};
}

template <class Number>
Ref int_to_string(Cpu& cpu, Number number) {
  return make_string<Byte>(cpu, std::to_string(number));
}

template <class Number>
Ref to_hex(Cpu& cpu, Number number, bool prefix) {
  return make_string<Byte>(cpu,
                           prefix ? fmt::format("{:#x}", number) : fmt::format("{:x}", number));
}

template <class Number>
Ref to_octal(Cpu& cpu, Number number, bool prefix) {
  return make_string<Byte>(cpu,
                           prefix ? fmt::format("{:#o}", number) : fmt::format("{:o}", number));
}

// EffectInfo numbers the unicode oopspecs 20 after their twins.
template <class Char>
constexpr auto natives_for() {
  using S = Strings<Char>;
  constexpr bool kIsUnicode = sizeof(Char) > 1;
  constexpr int kShift = kIsUnicode ? 20 : 0;
  constexpr std::string_view kTypes = kIsUnicode ? "rpy_unicode" : "rpy_string";
  const auto pick = [](std::string_view bytes, std::string_view unicode) {
    return kIsUnicode ? unicode : bytes;
  };
  return std::array{
      by_oopspec<S::concat>(pick("OS_STR_CONCAT", "OS_UNI_CONCAT"), 22 + kShift),
      by_oopspec<S::slice>(pick("OS_STR_SLICE", "OS_UNI_SLICE"), 23 + kShift),
      by_oopspec<S::equal>(pick("OS_STR_EQUAL", "OS_UNI_EQUAL"), 24 + kShift),
      by_oopspec<S::slice_equals_nullable>(
          pick("OS_STREQ_SLICE_CHECKNULL", "OS_UNIEQ_SLICE_CHECKNULL"), 25 + kShift),
      by_oopspec<S::slice_equals>(pick("OS_STREQ_SLICE_NONNULL", "OS_UNIEQ_SLICE_NONNULL"),
                                  26 + kShift),
      by_oopspec<S::slice_equals_char>(pick("OS_STREQ_SLICE_CHAR", "OS_UNIEQ_SLICE_CHAR"),
                                       27 + kShift),
      by_oopspec<S::equal_nonnull>(pick("OS_STREQ_NONNULL", "OS_UNIEQ_NONNULL"), 28 + kShift),
      by_oopspec<S::equals_char>(pick("OS_STREQ_NONNULL_CHAR", "OS_UNIEQ_NONNULL_CHAR"),
                                 29 + kShift),
      by_oopspec<S::nullable_equals_char>(
          pick("OS_STREQ_CHECKNULL_CHAR", "OS_UNIEQ_CHECKNULL_CHAR"), 30 + kShift),
      by_oopspec<S::starts_same>(pick("OS_STREQ_LENGTHOK", "OS_UNIEQ_LENGTHOK"), 31 + kShift),
      by_oopspec<S::compare>(pick("OS_STR_CMP", "OS_UNI_CMP"), 32 + kShift),
      by_oopspec<S::copy_to_raw>(pick("OS_STR_COPY_TO_RAW", "OS_UNI_COPY_TO_RAW"),
                                 kIsUnicode ? 113 : 112),
      by_name<string_hash<Char>>("ll_strhash", kTypes),
      by_name<string_hash<Char>>("_ll_strhash", kTypes),
      by_name<S::find_char>("ll_find_char", kTypes),
      by_name<S::rfind_char>("ll_rfind_char", kTypes),
      by_name<S::count_char>("ll_count_char", kTypes),
      by_name<S::contains>("ll_contains", kTypes),
      by_name<S::template find<false>>("ll_find", kTypes),
      by_name<S::template find<true>>("ll_rfind", kTypes),
      by_name<S::starts_with>("ll_startswith", kTypes),
      by_name<S::ends_with>("ll_endswith", kTypes),
      by_name<S::repeat_char>("ll_char_mul", pick("Char", "UniChar")),
  };
}

constexpr std::array kOthers = {
    by_oopspec<string_to_unicode>("OS_STR2UNICODE", 2),
    by_name<int_to_string<Int>>("ll_int2dec", "Signed"),
    by_name<int_to_string<Word>>("ll_int2dec", "Unsigned"),
    by_name<int_to_string<Int>>("ll_int2dec", "INT"),
    by_name<int_to_string<Int>>("ll_str", "IntegerR_INT"),
    by_name<int_to_string<Int>>("ll_str", "IntegerR_Signed"),
    by_name<int_to_string<Word>>("ll_str", "IntegerR_Unsigned"),
    by_name<to_hex<Int>>("ll_int2hex", "Signed"),
    by_name<to_hex<Word>>("ll_int2hex", "Unsigned"),
    by_name<to_octal<Int>>("ll_int2oct", "Signed"),
    by_name<to_octal<Word>>("ll_int2oct", "Unsigned"),
    by_name<join>("ll_join_strs"),
    by_name<join>("ll_join_strs_trampoline"),
    by_name<join>("ll_join_strs_look_inside_iff"),
};

constexpr auto kStringNatives = [] {
  constexpr auto kForBytes = natives_for<Byte>();
  std::array<Native, (2 * kForBytes.size()) + kOthers.size()> all;
  auto* end = std::ranges::copy(kForBytes, all.begin()).out;
  end = std::ranges::copy(natives_for<char32_t>(), end).out;
  std::ranges::copy(kOthers, end);
  return all;
}();

}  // namespace

std::span<const Native> string_natives() { return kStringNatives; }

}  // namespace jitcode
