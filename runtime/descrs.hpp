// Descrs once they are linked: what an op needs to check an object and find its bytes. Each says
// which types it fits at once; for any other, runtime/access.cpp works out what to do.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include <boost/container/flat_map.hpp>

#include <jitcode/heap/types.hpp>
#include <jitcode/ir/listing.hpp>

namespace jitcode {

struct SizeDescr {
  const Type* type = nullptr;
};

struct FieldDescr {
  TypeRange owners;  // empty if no object has this field at `offset`
  std::uint32_t offset = 0;
  Scalar scalar = Scalar::i64;
  Kind kind = Kind::void_;  // that the op moves

  const Type* declared_owner = nullptr;
  std::uint32_t open_field = kNone;  // if it is undeclared, its index in Program::open_fields
  bool is_slot = false;              // of a vtable
  std::string_view name;
  std::string_view text;
};

struct ArrayDescr {
  TypeRange arrays;  // empty if the type's items are not of `kind`
  Scalar scalar = Scalar::i64;
  Kind kind = Kind::void_;  // that the op moves, if it moves items

  const Type* type = nullptr;  // none for a raw array
  std::string_view text;
};

// `owners` are arrays, and `offset` is within an item.
struct InteriorDescr : FieldDescr {
  std::uint32_t item_size = 0;
};

struct CallDescr {};

struct JitCodeDescr {
  Int function = 0;
};

// From a key to the offset of its case.
using SwitchTable = boost::container::flat_map<Int, std::uint32_t>;

using Descr =
    std::variant<CallDescr, SizeDescr, FieldDescr, ArrayDescr, InteriorDescr, JitCodeDescr>;

}  // namespace jitcode
