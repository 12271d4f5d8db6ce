// All that a dump leaves open is an input: an argument, an unknown constant, what a callee does,
// a field of one of these, and so on. An input is known by the way to it, so it is the same one in
// every run.
//
// A number's value is its bits. A pointer's is NULL or an identity, and each input has an identity
// of its own; two pointers are the same if one takes the other's. Fields, items and a class belong
// to the identity, which is what keeps inputs consistent.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <boost/container/flat_map.hpp>

#include <jitcode/heap/types.hpp>
#include <jitcode/ir/listing.hpp>
#include <jitcode/runtime/value.hpp>

namespace jitcode::scaffold {

using InputId = std::uint32_t;

// What an input is, and what its key and index then are.
enum class Source : std::uint8_t {
  argument,    // the register's number
  result,      // the step, and how often it ran before
  raises,      // the same
  exception,   // the same
  is_stubbed,  // the function, which is a native or a jitcode
  // These are the same in all tests.
  constant,    // its number among the unknowns
  made_class,  // a SizeDescr, in the module's descrs

  // Of an object or raw block.
  field,  // the member
  item,   // for an array of structs, the field's offset; and the index, or in a block the offset
  length,
  class_,
  // Of a class.
  slot,  // the member
  is_a,  // the constant that it is checked against

  // These are not chosen, but noted as the run goes.
  has_owner,  // of a class: the owner of a member that was used
  trait,      // a Trait
};

enum class Trait : std::uint8_t {
  type,         // the index is a TypeId
  is_examined,  // of a constant: the run depends on which one it is
  is_written,
  extent,  // of a raw block: the index is how many bytes an access needed
  // Of a class.
  has_vtable,
  has_no_vtable,
  is_compared,
};

// How runs have used an input. An int is a number until one takes it for an address.
struct Shape {
  enum class Form : std::uint8_t { number, object, vtable, raw, function };

  Form form = Form::number;
  const Type* type = nullptr;  // of an array or string

  bool operator==(const Shape&) const = default;
};

struct Input {
  Source source = Source::argument;
  Kind kind = Kind::int_;
  InputId parent = kNone;
  std::uint32_t key = 0;
  std::uint32_t index = 0;

  Scalar scalar = Scalar::i64;  // what holds it
  bool is_shared = false;       // by all tests
  Shape shape;

  [[nodiscard]] bool is_pointer() const { return shape.form != Shape::Form::number; }
  [[nodiscard]] bool is(Trait trait) const {
    return source == Source::trait && key == static_cast<std::uint32_t>(trait);
  }
};

// The inputs that do not have their default value.
using Choices = boost::container::flat_map<InputId, Word>;

// No int that a dump holds is likely to look like an identity.
inline constexpr Word kFirstIdentity = 0x5CAF'F01D'0000'0000;
inline constexpr Word kIdentitySpacing = 256;

constexpr Word identity_of(InputId input) { return kFirstIdentity + (input * kIdentitySpacing); }

// The longest array or string that is made up.
inline constexpr Int kLongest = 300;

class Inputs {
 public:
  // Reads only the fields of `way` that say which input it is, and its scalar.
  InputId find_or_add(Input way);

  [[nodiscard]] const Input& operator[](InputId input) const { return inputs_[input]; }

  // The input whose identity `value` is, or kNone.
  [[nodiscard]] InputId with_identity(Word value) const;

  // The inputs that are found later in the same field, or from the same call, start out alike.
  void reshape(InputId input, Shape shape);

  [[nodiscard]] bool allows(InputId id, Word value) const;

 private:
  using Family = std::tuple<Source, Kind, InputId, std::uint32_t>;

  static Family family_of(const Input& input);

  std::vector<Input> inputs_;
  absl::flat_hash_map<std::tuple<Source, Kind, InputId, std::uint32_t, std::uint32_t>, InputId>
      ids_;
  absl::flat_hash_map<Family, Shape> learnt_;
};

}  // namespace jitcode::scaffold
