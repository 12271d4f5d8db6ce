// A linked module. It is immutable, and any number of machines can share it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <jitcode/heap/raw_memory.hpp>
#include <jitcode/heap/types.hpp>
#include <jitcode/ir/bytecode.hpp>
#include <jitcode/ir/callees.hpp>
#include <jitcode/ir/diagnostic.hpp>
#include <jitcode/runtime/descrs.hpp>
#include <jitcode/runtime/value.hpp>

namespace jitcode {

// The types that every program has.
inline constexpr TypeId kStringType{1};
inline constexpr TypeId kUnicodeType{2};
inline constexpr TypeId kWeakrefType{3};
inline constexpr TypeId kWordCellType{4};  // see Program::open_fields
inline constexpr TypeId kRefCellType{5};
inline constexpr TypeId kObjectType{6};  // the base of all declared classes

// A value, as far as it is known before there is a machine to hold its objects.
struct Datum {
  enum class Form : std::uint8_t {
    word,      // `bits` are the value
    prebuilt,  // ... an index into Program::prebuilt
    fresh,     // ... an index into Program::fresh
    unknown,   // ... an index into Program::unknowns
  };

  Kind kind = Kind::void_;
  Form form = Form::word;
  Word bits = 0;

  template <class T>
  static Datum of(T value) {
    return {kind_of<T>(), Form::word, to_word(value)};
  }
};

// How to make an object.
struct ObjectImage {
  struct Link {
    std::size_t offset;
    Datum target;
  };

  TypeId type = TypeId::none;
  Int length = 0;
  std::vector<std::byte> bytes;  // all of it; the header is ignored
  std::vector<Link> links;       // its refs
  std::string name;              // if an `.object` gave it one
};

// A constant that the dump does not give and no `.bind` supplies.
struct Unknown {
  std::uint32_t jitcode = 0;
  std::uint32_t offset = 0;
  std::uint32_t operand = 0;
  std::uint32_t constant = 0;
  Kind kind = Kind::void_;
  Location location;
};

struct Native;

struct StubCase {
  struct Outcome {
    bool raises = false;
    Datum value;
  };

  const StubDecl* declaration = nullptr;
  std::vector<Outcome> outcomes;
};

// What a call runs: the first stub case that matches, else the jitcode, else the native.
struct Function {
  std::string name;
  std::uint32_t stub = kNone;  // in Program::stubs
  std::uint32_t jitcode = kNone;
  const Native* native = nullptr;
  std::vector<std::uint32_t> candidates;  // dumps that the name may mean, if there are several
};

struct Stub {
  bool is_in_every_test = false;  // and not only by a `.given`
  std::vector<StubCase> cases;
  absl::flat_hash_map<std::uint32_t, std::vector<StubCase>> given;  // by test; these come first
};

struct LinkedJitcode {
  std::vector<Datum> constants;  // one for each of Jitcode::constants
  std::vector<Descr> descrs;     // one for each of Jitcode::descrs
  // By position in the code: 1 + the index of the constant there, or 0.
  std::vector<std::uint16_t> constant_at;
  std::vector<SwitchTable> switches;
};

struct LinkedTest {
  std::uint32_t jitcode = kNone;
  std::vector<Datum> arguments;

  // The offset to start at, if it is not a plain call. The refs among the arguments are then all
  // the ref registers, and after them the last caught exception or NULL.
  std::optional<std::uint32_t> start;
  bool is_uncaught = false;  // that exception is pending, and nothing at `start` catches it
};

// A field that no declared type has. The objects that it was seen with have room for it; any other
// object of undeclared layout keeps it in a list of cells, so that it still takes every such field.
struct OpenField {
  // In a cell.
  static constexpr std::uint32_t kNextOffset = kHeaderBytes;
  static constexpr std::uint32_t kNumberOffset = kNextOffset + sizeof(Word);
  static constexpr std::uint32_t kValueOffset = kNumberOffset + sizeof(Word);
  // In an object that may need cells, the list is its first field, and has no name.
  static constexpr std::uint32_t kCellsOffset = kHeaderBytes;

  std::string name;
  Kind kind = Kind::void_;
};

struct Program {
  Bytecode bytecode;
  TypeTable types;
  std::vector<LinkedJitcode> jitcodes;
  std::vector<Function> functions;
  std::vector<Stub> stubs;
  std::vector<ObjectImage> prebuilt;
  std::vector<ObjectImage> fresh;  // made on the heap each time a test or stub needs them
  // A ref in one is stored as 1 + its index in `prebuilt`, and can be read only as a ref.
  std::vector<RawImage> raw_images;
  std::vector<Unknown> unknowns;
  std::vector<OpenField> open_fields;
  std::vector<std::string> thread_locals;  // each takes a word, in this order
  std::vector<LinkedTest> tests;           // one for each of Declarations::tests

  JitcodeIndex jitcode_index;
  absl::flat_hash_map<std::string, TypeId> type_names;
  absl::flat_hash_map<std::string, Datum> value_names;  // those that directives use or define
  absl::flat_hash_map<Int, Int> portals;                // from a jitdriver to a function

  [[nodiscard]] const Function* function_at(Int address) const {
    const Word index = to_word(address) - to_word(RawAddress(RawMemory::kFunctionBlock, 0).bits());
    return index < functions.size() ? &functions[index] : nullptr;
  }

  // The class whose vtable is at `address`, or null.
  [[nodiscard]] const Type* class_at(Int address) const;

  // The declared type that a dump's dotted name means: the one that its longest suffix names.
  [[nodiscard]] const Type* type_named(std::string_view name) const;

  // A dump's `inst_x` and `cls_x` also find a field that was declared as `x`.
  [[nodiscard]] TypeTable::Found field_named(const Type& type, std::string_view name) const;

  // The field of `type` whose name is nearest to `name`, as a question; else `otherwise`.
  [[nodiscard]] std::string suggest_field(const Type& type, std::string_view name,
                                          std::string_view otherwise) const;

  // "f@26.0"
  [[nodiscard]] std::string site_of(const Unknown& unknown) const;
};

// Null after errors. What is unbound is no error until a run depends on it.
std::shared_ptr<Program> link(Bytecode bytecode, Diagnostics& diagnostics);

}  // namespace jitcode
