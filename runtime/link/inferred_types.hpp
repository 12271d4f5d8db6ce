// Layouts for the descrs that nothing declares, put together from the ops that use them. First
// every use is noted, then the types are made, and then each use can be looked up by its ticket.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <jitcode/ir/lltype.hpp>
#include <jitcode/runtime/link/declared_types.hpp>

namespace jitcode {

class InferredTypes {
 public:
  using Ticket = std::uint32_t;

  struct Placed {
    TypeRange owners;
    std::uint32_t offset = 0;
    Scalar scalar = Scalar::i64;
    std::uint32_t item_size = 0;
  };

  InferredTypes(const Linking& linking, DeclaredTypes& declared)
      : linking_(&linking), declared_(&declared) {}

  // `owner` is the struct's name, if the descr gives one. A field's ticket is its index in
  // Program::open_fields.
  Ticket note_struct(const std::string& text, const std::string& owner, bool has_vtable);
  Ticket note_field(const std::string& owner, const std::string& name, Kind kind);
  void note_together(Ticket made, Ticket field);

  // `type` is the array's name or repr, if the descr gives one.
  Ticket note_array(const std::string& text, const std::string& type, Kind item);
  Ticket note_interior(const std::string& type, const std::string& name, Kind kind);

  // `embedded` is a member whose address is taken, and whose size is therefore not known.
  void note_raw_struct(const LowLevelType& type, const std::string& embedded = {});
  void note_raw_field(const std::string& owner, const std::string& name);

  void make_types();

  [[nodiscard]] const Type& struct_type(Ticket ticket) const { return *structs_[ticket].type; }
  [[nodiscard]] const Placed& field(Ticket ticket) const { return fields_[ticket].placed; }
  [[nodiscard]] const Type& array_type(Ticket ticket) const { return *arrays_[ticket].type; }
  [[nodiscard]] const Placed& interior(Ticket ticket) const { return interiors_[ticket]; }
  [[nodiscard]] const Type& raw_type(const std::string& name) const {
    return *raw_structs_[raw_numbers_.at(name)].type;
  }

 private:
  // Structs and the owners of fields fall into groups; the structs of a group share one layout.
  struct Struct {
    std::string text;
    bool has_vtable;
    std::uint32_t group;
    const Type* type = nullptr;
  };
  struct OpenUse {
    std::uint32_t group;
    Placed placed;
  };
  struct Member {
    std::string name;
    Scalar scalar;
    Ticket interior = kNone;
  };
  struct Array {
    std::string name;
    bool is_named;
    Kind item = Kind::void_;
    bool has_mixed_items = false;  // as `<Descr>` has, which stands for any
    std::vector<Member> members;
    const Type* type = nullptr;
  };
  struct RawStruct {
    std::string name;
    std::vector<std::string> members;
    absl::flat_hash_map<std::string, bool> is_embedded;
    const Type* type = nullptr;
  };

  std::uint32_t group_of_owner(const std::string& owner);
  std::uint32_t new_group();
  std::uint32_t leader(std::uint32_t group);
  void join(std::uint32_t group, std::uint32_t other);
  void make_structs();
  void make_family(const std::vector<Ticket>& structs, const std::vector<Ticket>& fields);
  void make_arrays();
  void add_items(Type& type, const std::vector<Member>& members, TypeId first);
  RawStruct& raw_struct(const std::string& name);
  void make_raw_structs();

  const Linking* linking_;
  DeclaredTypes* declared_;

  std::vector<Struct> structs_;
  std::vector<OpenUse> fields_;
  std::vector<std::uint32_t> leaders_;  // union-find over groups
  absl::flat_hash_map<std::pair<std::string, bool>, Ticket> struct_tickets_;
  absl::flat_hash_map<std::pair<std::string, Kind>, Ticket> field_tickets_;
  absl::flat_hash_map<std::string, std::uint32_t> owner_groups_;

  std::vector<Array> arrays_;
  std::vector<Placed> interiors_;
  std::vector<Member> loose_members_;  // interior fields that name no array
  absl::flat_hash_map<std::string, Ticket> array_tickets_;
  absl::flat_hash_map<std::tuple<std::string, std::string, Kind>, Ticket> interior_tickets_;

  std::vector<RawStruct> raw_structs_;
  absl::flat_hash_map<std::string, std::size_t> raw_numbers_;
};

}  // namespace jitcode
