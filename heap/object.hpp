// Refs, and the bytes of an object. Layouts are those of RPython on x86-64:
//
//   struct   header, fields
//   array    header, length, items
//   string   header, hash, length, characters
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace jitcode {

using Int = std::int64_t;
using Float = double;
using Word = std::uint64_t;  // the bits of a value of any kind

enum class TypeId : std::uint32_t { none = 0 };

// A type and those that derive from it, which are numbered right after it.
struct TypeRange {
  TypeId first = TypeId::none;
  std::uint32_t count = 0;

  [[nodiscard]] constexpr bool contains(TypeId type) const {
    return static_cast<std::uint32_t>(type) - static_cast<std::uint32_t>(first) < count;
  }
};

template <class T>
T load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <class T>
void store(std::byte* at, T value) {
  std::memcpy(at, &value, sizeof value);
}

struct Header {
  // Outside the nursery, with no note yet that it may point into it: a store of a ref must tell
  // the heap.
  static constexpr std::uint32_t kWatched = 1;
  static constexpr std::uint32_t kForwarded = 2;  // its new address is in its second word
  static constexpr std::uint32_t kPrebuilt = 4;
  static constexpr std::uint32_t kRooted = 8;  // prebuilt, and written to since
  static constexpr std::uint32_t kLarge = 16;

  TypeId type;
  std::uint32_t flags;
};

inline constexpr std::uint32_t kHeaderBytes = sizeof(Header);
inline constexpr std::uint32_t kSmallestObjectBytes = kHeaderBytes + sizeof(Word);
inline constexpr std::uint32_t kArrayItemsOffset = kHeaderBytes + sizeof(Int);
inline constexpr std::uint32_t kStringHashOffset = kHeaderBytes;
inline constexpr std::uint32_t kStringItemsOffset = kArrayItemsOffset + sizeof(Int);

constexpr std::size_t round_up_to_words(std::size_t bytes) {
  return (bytes + sizeof(Word) - 1) / sizeof(Word) * sizeof(Word);
}

// One signed compare tells an object from all else that a ref can be:
//   below 0               a tagged pointer
//   0                     NULL
//   1 to kMaxUnknown      a prebuilt pointer that a dump does not give; it can only be passed on
//   above                 the address of an object, which jitcode never gets to see as an int
class Ref {
 public:
  static constexpr Int kMaxUnknown = 0xFFFF;

  constexpr Ref() = default;
  explicit Ref(std::byte* object) : bits_(std::bit_cast<Int>(object)) {}

  static constexpr Ref unknown(std::uint32_t number) { return Ref(Int{number} + 1); }
  static constexpr Ref tagged(Int odd) {
    return Ref(static_cast<Int>(std::rotr(static_cast<Word>(odd), 1)));
  }

  [[nodiscard]] constexpr bool is_null() const { return bits_ == 0; }
  [[nodiscard]] constexpr bool is_object() const { return bits_ > kMaxUnknown; }
  [[nodiscard]] constexpr bool is_tagged() const { return bits_ < 0; }
  [[nodiscard]] constexpr bool is_unknown() const {
    return static_cast<Word>(bits_) - 1 < kMaxUnknown;
  }

  [[nodiscard]] constexpr Int tagged_value() const {
    return static_cast<Int>(std::rotl(static_cast<Word>(bits_), 1));
  }
  [[nodiscard]] constexpr std::uint32_t unknown_number() const {
    return static_cast<std::uint32_t>(bits_ - 1);
  }

  // The rest is for objects only.
  [[nodiscard]] std::byte* at(std::size_t offset) const {
    return std::bit_cast<std::byte*>(bits_) + offset;
  }
  [[nodiscard]] TypeId type() const { return load<TypeId>(at(offsetof(Header, type))); }
  [[nodiscard]] std::uint32_t flags() const {
    return load<std::uint32_t>(at(offsetof(Header, flags)));
  }
  void set_flags(std::uint32_t flags) const { store(at(offsetof(Header, flags)), flags); }

  // Of an array or string, whose items start at `items_offset`.
  [[nodiscard]] Int length(std::uint32_t items_offset) const {
    return load<Int>(at(items_offset - sizeof(Int)));
  }

  [[nodiscard]] bool is_in(TypeRange types) const { return is_object() && types.contains(type()); }

  bool operator==(const Ref&) const = default;

 private:
  constexpr explicit Ref(Int bits) : bits_(bits) {}

  Int bits_ = 0;
};

template <class T>
constexpr Word to_word(T value) {
  if constexpr (sizeof(T) == sizeof(Word)) {
    return std::bit_cast<Word>(value);
  } else {
    return static_cast<Word>(static_cast<Int>(value));  // extends the sign, if T has one
  }
}

template <class T>
constexpr T from_word(Word word) {
  if constexpr (sizeof(T) == sizeof(Word)) {
    return std::bit_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

}  // namespace jitcode
