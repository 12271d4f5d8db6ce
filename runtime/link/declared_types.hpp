// Lays out the builtin types and those that directives declare.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <jitcode/runtime/link/linking.hpp>

namespace jitcode {

class DeclaredTypes {
 public:
  struct Class {
    const Type* type;
    const TypeDecl* declaration;  // null for `object`
  };

  explicit DeclaredTypes(const Linking& linking);

  // In preorder. Their vtables exist, but are still zero.
  [[nodiscard]] const std::vector<Class>& classes() const { return classes_; }

  // `i64[]`. Arrays of one scalar and origin are all one type.
  const Type& array_of(Scalar scalar, Type::Origin origin = Type::Origin::declared);

  // The type of this name; if there is none, reports that and gives null.
  [[nodiscard]] const Type* require(const std::string& name, Location location) const;

  // Gives `type` a vtable, whose layout extends `base` and can still be added to.
  Type& add_vtable(Type& type, TypeId base);

 private:
  void add_builtins();
  void index_declarations();
  void add_family(const TypeDecl& declaration, TypeId base, std::size_t depth);
  void add_member(Type& type, const MemberDecl& member);
  void add_vtables();

  const Linking* linking_;
  absl::flat_hash_map<std::string_view, const TypeDecl*> declarations_;
  absl::flat_hash_map<std::string_view, std::vector<const TypeDecl*>> derived_;
  std::vector<Class> classes_;
  absl::flat_hash_map<std::pair<Scalar, Type::Origin>, const Type*> scalar_arrays_;
};

}  // namespace jitcode
