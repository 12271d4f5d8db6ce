#include <jitcode/runtime/raw_access.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace jitcode {
namespace {

const RawMemory::Block* live_block(Cpu& cpu, RawAddress address) {
  const RawMemory::Block* const block = cpu.raw.block_of(address);
  if (block != nullptr) return block;
  if (address.bits() == 0) {
    cpu.stop(Trap::null, "the raw address is NULL");
  } else {
    cpu.stop(Trap::raw,
             fmt::format("the address {:#x} is {}", to_word(address.bits()),
                         cpu.raw.was_freed(address) ? "in a block that was freed" : "in no block"));
  }
  return nullptr;
}

bool overlaps_ref(const Type& type, std::size_t offset, std::size_t size) {
  return std::ranges::any_of(type.ref_offsets, [&](std::size_t ref) {
    return ref < offset + size && offset < ref + sizeof(Word);
  });
}

// Vtable slots and refs exist only in a block that was declared with them.
std::byte* typed_field(Cpu& cpu, Int address, const FieldDescr& descr) {
  const RawMemory::Block* const block = live_block(cpu, RawAddress(address));
  if (block == nullptr) return nullptr;
  if (descr.owners.contains(block->type) && RawAddress(address).offset() == 0)
    return block->bytes + descr.offset;

  const Type& type = cpu.program.types[block->type];
  if (type.origin == Type::Origin::inferred) {
    const Type& described = cpu.program.types[type.described_class];
    cpu.stop(Trap::unbound, fmt::format("the vtable of {} is not known", described.name),
             advice_to_declare(described));
  } else if (descr.declared_owner == nullptr && type.id() != TypeId::none) {
    cpu.stop(Trap::unbound,
             fmt::format("it is not known whether `{}` has {}", type.name, descr.text),
             fmt::format("declare the {} that owns it",
                         descr.is_slot ? "`.class`, with the slot," : "`.raw` struct"));
  } else if (descr.declared_owner != nullptr && descr.owners.count == 0) {
    stop_at_bad_field(cpu, descr);
  } else {
    cpu.stop(Trap::type, fmt::format("this address in `{}` has no {}", type.name, descr.text));
  }
  return nullptr;
}

Place scalar_at(Cpu& cpu, Word address, Scalar scalar, Access access) {
  return {raw_bytes(cpu, from_word<Int>(address), size_of(scalar), access).data(), scalar};
}

// A large offset must not carry an address over into another block.
Place scalar_near(Cpu& cpu, Int address, Int offset, Scalar scalar, Access access) {
  if (address == 0) return scalar_at(cpu, 0, scalar, access);
  if (offset != static_cast<std::int32_t>(offset)) {
    cpu.stop(Trap::raw, "the offset is larger than any block");
    return {};
  }
  return scalar_at(cpu, to_word(address) + to_word(offset), scalar, access);
}

}  // namespace

std::span<std::byte> raw_bytes(Cpu& cpu, Int address, std::size_t size, Access access) {
  const std::size_t offset = RawAddress(address).offset();
  const RawMemory::Block* const block = live_block(cpu, RawAddress(address));
  if (block == nullptr) return {};
  const Type& type = cpu.program.types[block->type];
  if (size > block->size || offset > block->size - size) {
    cpu.stop(Trap::raw, fmt::format("{} bytes at offset {} are outside a block of {}", size, offset,
                                    block->size));
  } else if (access == Access::write && block->is_read_only) {
    cpu.stop(Trap::raw, fmt::format("`{}` is read-only", type.name));
  } else if (overlaps_ref(type, offset, size)) {
    cpu.stop(Trap::type, fmt::format("these bytes of `{}` hold a ref", type.name));
  } else {
    return {block->bytes + offset, size};
  }
  return {};
}

std::string_view raw_text(Cpu& cpu, Int address) {
  const std::span<std::byte> first = raw_bytes(cpu, address, 1, Access::read);
  if (first.empty()) return {};
  const std::string_view rest(
      reinterpret_cast<const char*>(first.data()),
      live_block(cpu, RawAddress(address))->size - RawAddress(address).offset());
  const std::size_t length = std::min(rest.find('\0'), rest.size());
  if (raw_bytes(cpu, address, length + 1, Access::read).empty() || !cpu.work(length)) return {};
  return rest.substr(0, length);
}

Int raw_malloc(Cpu& cpu, Int size) {
  if (!check_range(cpu, 0, size, size)) return 0;
  const Int address = cpu.raw.allocate(static_cast<std::size_t>(size)).bits();
  if (address == 0) cpu.stop_at_limit(Trap::heap);
  cpu.work(static_cast<std::size_t>(size));
  return address;
}

void raw_free(Cpu& cpu, Int address) {
  if (address == 0 || cpu.raw.free(RawAddress(address))) return;
  cpu.stop(Trap::raw,
           fmt::format("the address {:#x} {}", to_word(address),
                       cpu.raw.was_freed(RawAddress(address)) ? "was already freed"
                                                              : "is not one that malloc gave"));
}

Place raw_field(Cpu& cpu, Int address, const FieldDescr& descr, Access access) {
  if (descr.is_slot) {
    std::byte* const slot = typed_field(cpu, address, descr);
    if (slot == nullptr || access == Access::read) return {slot, descr.scalar};
  } else if (descr.owners.count == 0) {
    stop_at_bad_field(cpu, descr);
    return {};
  }
  return scalar_near(cpu, address, descr.offset, descr.scalar, access);
}

Place raw_item(Cpu& cpu, Int address, Int index, const ArrayDescr& descr, Access access) {
  constexpr Int kBeyondAnyBlock = Int{1} << 32;
  const Int offset = std::clamp(index, -kBeyondAnyBlock, kBeyondAnyBlock) * size_of(descr.scalar);
  return raw_item_at(cpu, address, offset, descr, access);
}

Place raw_item_at(Cpu& cpu, Int address, Int offset, const ArrayDescr& descr, Access access) {
  if (kind_of(descr.scalar) == descr.kind)
    return scalar_near(cpu, address, offset, descr.scalar, access);
  cpu.stop(Trap::type, fmt::format("the array holds {}s, not {}s", name_of(kind_of(descr.scalar)),
                                   name_of(descr.kind)));
  return {};
}

Ref raw_ref(Cpu& cpu, Int address, const FieldDescr& descr) {
  const auto number = Place(typed_field(cpu, address, descr), Scalar::i64).get<Word>();
  return number == 0 ? Ref() : cpu.prebuilt(number - 1);
}

}  // namespace jitcode
