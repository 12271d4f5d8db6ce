#include <jitcode/ir/jcb.hpp>

#include <algorithm>
#include <concepts>
#include <type_traits>

#include <fmt/core.h>
#include <boost/crc.hpp>

#include <jitcode/ir/limits.hpp>

namespace jitcode {
namespace {

// As in PNG, a transfer that took the file for text changes these bytes.
constexpr std::string_view kMagic = "\x89JCB\r\n\x1A\n";
constexpr std::size_t kChecksumBytes = 4;

// The file's content, with constants, descrs and directives as their text.
struct Contents {
  std::vector<std::string> files;
  std::vector<std::string> constants;
  std::vector<std::string> descrs;
  std::vector<Declarations::Text> directives;
  std::vector<Jitcode> jitcodes;
};

// The layout, once for both directions: `transfer` writes each field or reads into it.
template <class T, class Transfer>
void fields(T& item, Transfer& transfer) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::same_as<Plain, Contents>) {
    transfer(item.files, item.constants, item.descrs, item.directives, item.jitcodes);
  } else if constexpr (std::same_as<Plain, Declarations::Text>) {
    transfer(item.location, item.text);
  } else if constexpr (std::same_as<Plain, Jitcode>) {
    transfer(item.name, item.origin, item.location, item.live_size, item.parameters, item.code,
             item.constants, item.descrs, item.switches, item.labels, item.marks, item.lines,
             item.label_uses, item.live_lists);
  } else if constexpr (std::same_as<Plain, Location>) {
    transfer(item.file, item.line, item.column);
  } else if constexpr (std::same_as<Plain, Arity>) {
    transfer(item.items[0], item.items[1], item.items[2]);
  } else if constexpr (std::same_as<Plain, Jitcode::ConstantSite>) {
    transfer(item.position, item.constant);
  } else if constexpr (std::same_as<Plain, Case>) {
    transfer(item.key, item.label);
  } else if constexpr (std::same_as<Plain, Label>) {
    transfer(item.name, item.target);
  } else if constexpr (std::same_as<Plain, Mark>) {
    transfer(item.before, item.label);
  } else if constexpr (std::same_as<Plain, Jitcode::Line>) {
    transfer(item.line, item.column, item.is_silent, item.shows_targets);
  } else {
    static_assert(std::same_as<Plain, Operand>);
    transfer(item.form, item.kind, item.index);
  }
}

template <class T>
concept Number = std::integral<T> || std::is_enum_v<T>;

template <class T>
concept Bytes = std::same_as<T, std::string> || std::same_as<T, std::vector<std::uint8_t>>;

template <class T>
concept Sequence = !Bytes<T> && requires(T items) { items.emplace_back(); };

template <class T>
concept Optional = requires(T item) { item.has_value(); };

class Output {
 public:
  template <class... Items>
  void operator()(const Items&... items) {
    (write(items), ...);
  }

  std::string bytes{kMagic};

 private:
  template <class T>
  void write(const T& item) {
    if constexpr (Number<T>) {  // as LEB128
      auto rest = static_cast<std::uint64_t>(item);
      for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
      bytes += static_cast<char>(rest);
    } else if constexpr (Bytes<T>) {
      write(item.size());
      bytes.append(item.begin(), item.end());
    } else if constexpr (Sequence<T>) {
      write(item.size());
      for (const auto& element : item) write(element);
    } else if constexpr (Optional<T>) {
      write(item.has_value());
      if (item) write(*item);
    } else {
      fields(item, *this);
    }
  }
};

struct Damaged {};

void require(bool condition) {
  if (!condition) throw Damaged{};
}

class Input {
 public:
  explicit Input(std::string_view bytes) : rest_(bytes) {}

  template <class... Items>
  void operator()(Items&... items) {
    (read(items), ...);
  }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      require(!rest_.empty() && shift < 64);
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
  }

 private:
  template <class T>
  void read(T& item) {
    if constexpr (Number<T>) {
      const std::uint64_t value = number();
      item = static_cast<T>(value);
      require(static_cast<std::uint64_t>(item) == value);
    } else if constexpr (Bytes<T>) {
      const std::uint64_t size = number();
      require(size <= rest_.size());
      item.assign(rest_.begin(), rest_.begin() + size);
      rest_.remove_prefix(size);
    } else if constexpr (Sequence<T>) {
      // One at a time, so that a false count cannot reserve what the file does not hold.
      for (std::uint64_t count = number(); count > 0; --count) read(item.emplace_back());
    } else if constexpr (Optional<T>) {
      if (number() != 0) read(item.emplace());
    } else {
      fields(item, *this);
    }
  }

  std::string_view rest_;
};

std::string checksum_of(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  std::string little_endian;
  for (std::size_t byte = 0; byte < kChecksumBytes; ++byte) {
    little_endian += static_cast<char>(crc.checksum() >> (8 * byte));
  }
  return little_endian;
}

template <class Pool>
std::vector<std::string> texts_of(const Pool& pool) {
  std::vector<std::string> texts;
  texts.reserve(pool.size());
  for (std::uint32_t index = 0; index < pool.size(); ++index) texts.push_back(pool.text(index));
  return texts;
}

// Each text must be what the reader would have taken as one operand.
template <class Pool>
void intern_all(const std::vector<std::string>& texts, Pool& pool) {
  for (const std::string& text : texts) {
    const std::uint32_t expected = pool.size();
    require(Cursor(text, {}).term() == text && pool.intern(text, {}) == expected);
  }
}

void unpack(Contents contents, Module& module) {
  require(!contents.files.empty());
  for (std::string& file : contents.files) module.sources.add(std::move(file), {});
  intern_all(contents.constants, module.constants);
  intern_all(contents.descrs, module.descrs);
  for (const Declarations::Text& directive : contents.directives) {
    require(directive.location.file < module.sources.size());
    Cursor cursor(directive.text, directive.location);
    read_declaration(cursor, module.declarations);
    require(cursor.at_end());
  }
  for (const Jitcode& jitcode : contents.jitcodes) {
    require(jitcode.location.file < module.sources.size() &&
            jitcode.origin <= JitcodeHead::Origin::library &&
            (jitcode.live_size == 0 || jitcode.live_size == 3) &&
            jitcode.lines.size() <= limits::kLinesPerJitcode);
    for (const Kind kind : kValueKinds) {
      require(jitcode.parameters.value_or(Arity{})[kind] <= limits::kRegistersPerKind);
    }
    for (const Label& label : jitcode.labels) {
      require(!label.name.empty() && std::ranges::all_of(label.name, is_word_character));
    }
    std::optional<Listing> listing = try_decode(module, jitcode);
    if (!listing) throw Damaged{};
    module.listings.push_back(*std::move(listing));
  }
}

}  // namespace

bool is_jcb(std::string_view bytes) { return bytes.starts_with(kMagic.substr(0, 4)); }

std::string write_jcb(const Bytecode& bytecode) {
  Contents contents = {.constants = texts_of(bytecode.constants),
                       .descrs = texts_of(bytecode.descrs),
                       .directives = bytecode.declarations.texts,
                       .jitcodes = bytecode.jitcodes};
  for (std::uint32_t file = 0; file < bytecode.sources.size(); ++file) {
    contents.files.push_back(bytecode.sources[file].name);
  }
  Output output;
  output(kJcbVersion, contents);
  return output.bytes + checksum_of(output.bytes);
}

void read_jcb(const std::string& name, std::string_view bytes, Module& module,
              Diagnostics& diagnostics) {
  const Diagnostic damaged = {.file = name,
                              .message = "this bytecode file is cut short or damaged",
                              .note = "make it again with `jitcode asm`"};
  try {
    require(bytes.starts_with(kMagic) && bytes.size() >= kMagic.size() + kChecksumBytes);
    const std::string_view covered = bytes.substr(0, bytes.size() - kChecksumBytes);
    Input input(covered.substr(kMagic.size()));
    if (const std::uint64_t version = input.number(); version > kJcbVersion) {
      diagnostics.add(
          {.file = name,
           .message = fmt::format("this bytecode has format version {}, and this program "
                                  "reads up to {}",
                                  version, kJcbVersion),
           .note = "use a newer jitcode, or make the file again with `jitcode asm`"});
      return;
    }
    require(bytes.ends_with(checksum_of(covered)));
    Contents contents;
    input(contents);
    require(input.at_end());
    unpack(std::move(contents), module);
  } catch (const Damaged&) {
    diagnostics.add(damaged);
  } catch (const SyntaxError&) {
    diagnostics.add(damaged);
  }
}

}  // namespace jitcode
