// What RPython asks of its collector: ids, identity hashes, weakrefs and collections.
#include <array>

#include <jitcode/runtime/access.hpp>
#include <jitcode/runtime/natives/native.hpp>

namespace jitcode {
namespace {

// A prebuilt weakref holds its target, which is prebuilt too and never dies. Any other holds its
// target's number.
constexpr std::uint32_t kTargetOffset = kHeaderBytes;
constexpr std::uint32_t kNumberOffset = kTargetOffset + sizeof(Ref);

Int identity_hash(Cpu& cpu, Ref object) {
  if (object.is_null()) return 0;
  if (object.is_tagged()) return object.tagged_value();
  return cpu.check_object(object) ? cpu.heap.identities().number_of(object) : 0;
}

// An object's is aligned as an address would be, since RPython tells tagged ints by the low bit.
Int unique_id(Cpu& cpu, Ref object) {
  return identity_hash(cpu, object) * (object.is_object() ? Int{kSmallestObjectBytes} : 1);
}

Ref weakref_create(Cpu& cpu, Ref target) {
  if (!cpu.check_object(target)) return {};
  const Ref weakref = cpu.allocate(cpu.program.types[kWeakrefType]);
  if (!weakref.is_null()) store(weakref.at(kNumberOffset), cpu.heap.identities().number_of(target));
  return weakref;
}

Ref weakref_deref(Cpu& cpu, Ref weakref) {
  if (!weakref.is_in({kWeakrefType, 1})) {
    stop_at_wrong_type(cpu, weakref, "a weakref");
    return {};
  }
  const Ref prebuilt = load<Ref>(weakref.at(kTargetOffset));
  return prebuilt.is_null()
             ? cpu.heap.identities().object_with(load<Int>(weakref.at(kNumberOffset)))
             : prebuilt;
}

void collect(Cpu& cpu) {
  if (cpu.work(cpu.heap.old_bytes())) cpu.heap.make_major_collection_due();
}

// Being an argument is what keeps the object alive up to here.
void keep_alive(Cpu& /*cpu*/, Ref /*object*/) {}

constexpr std::array kIdentityNatives = {
    by_name<identity_hash>("llop.gc_identityhash"),
    by_name<unique_id>("llop.gc_id"),
    by_name<weakref_create>("llop.weakref_create"),
    by_name<weakref_deref>("llop.weakref_deref"),
    by_name<collect>("llop.gc_collect"),
    by_name<keep_alive>("llop.keepalive"),
};

}  // namespace

std::span<const Native> identity_natives() { return kIdentityNatives; }

}  // namespace jitcode
