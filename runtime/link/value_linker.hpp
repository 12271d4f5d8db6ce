// Literals to data: resolves names, and makes an image of each object that is written out.
#pragma once

#include <optional>
#include <string>

#include <jitcode/runtime/link/declared_types.hpp>
#include <jitcode/runtime/link/function_linker.hpp>

namespace jitcode {

class ValueLinker {
 public:
  // Links every `.object`, and fills the vtables.
  ValueLinker(const Linking& linking, DeclaredTypes& types, FunctionLinker& functions);

  // The objects in `literal` become `storage`: prebuilt or fresh. If `wanted` is not void, any
  // other kind is an error. After an error, the result is a zero.
  Datum link(const Literal& literal, Kind wanted = Kind::void_,
             Datum::Form storage = Datum::Form::prebuilt);

  // An object, a class (its vtable), `Class.min`, `Class.max` or a function. If there is none,
  // reports that. What it finds is recorded in Program::value_names.
  std::optional<Datum> require(const std::string& name, Location location);

  Datum link_raw_array(const Literal& array, Scalar item);
  Datum add_prebuilt(const Type& type);

 private:
  // Where the members of an object or raw block go.
  struct Target {
    std::vector<std::byte>& bytes;
    std::vector<ObjectImage::Link>* links;  // none for raw memory
    Datum::Form storage;
  };

  void link_objects();
  void fill_vtable(const DeclaredTypes::Class& known);
  std::optional<Datum> find_bound(const std::string& name) const;

  Datum link_any_kind(const Literal& literal, Kind wanted, Datum::Form storage);
  Datum reserve(const Literal& literal, Datum::Form storage);
  void fill(Datum reserved, const Literal& literal);
  const Type* type_of(const Literal& literal);
  Kind kind_of_items(const Literal& array);
  void fill_members(const Literal& literal, const Type& type, std::size_t start,
                    const Target& target);
  void fill_record(const Literal& record, const Type& type, std::size_t start,
                   const Target& target);
  void put(const Literal& literal, Scalar scalar, std::size_t offset, const Target& target);

  const Linking* linking_;
  Program* program_;
  DeclaredTypes* types_;
  FunctionLinker* functions_;
  absl::flat_hash_map<std::string, Datum> objects_;
};

}  // namespace jitcode
