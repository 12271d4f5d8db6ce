// The fast path of each form. It either does all that the op would, or changes nothing and asks for
// the slow path; so no trap, limit or collection is decided here.
#pragma once

#include <jitcode/interp/semantics.hpp>
#include <jitcode/interp/threaded/run.hpp>

namespace jitcode::threaded {

template <Word kKey>
class FastPath {
 public:
  [[gnu::always_inline]] static Exit perform(Run& run) {
    using enum Action;
    if constexpr (kAction == compute) {
      return apply_to_inputs<kFunctionOf<kForm.op>, info(kForm.op).has(Role::label)>(run);
    } else if constexpr (kAction == floor_div) {
      return apply_to_inputs<&floored_div>(run);
    } else if constexpr (kAction == floor_mod) {
      return apply_to_inputs<&floored_mod>(run);
    } else if constexpr (kAction == uint_div) {
      return apply_to_inputs<&unsigned_div>(run);
    } else if constexpr (kAction == uint_mod) {
      return apply_to_inputs<&unsigned_mod>(run);
    } else if constexpr (kAction == take_root) {
      return apply_to_inputs<&square_root>(run);
    } else if constexpr (kAction >= div_by_constant && kAction <= uint_mod_by_constant) {
      return divide_by_constant(run);
    } else if constexpr (kAction == leave) {
      constexpr Kind kKind = info(kForm.op).returned_kind();
      return run.leave<kKind>(kKind == Kind::void_ ? 0 : run.input<kKind>(kForm, 0));
    } else if constexpr (kAction == call_known) {
      return run.enter(run.step->target());
    } else if constexpr (kAction == call_computed) {
      return enter_function(run);
    } else if constexpr (kAction == jump_by_table) {
      const Word index = run.input<Kind::int_>(kForm, 0) - run.step->constant;
      return index < run.step->size() ? run.jump(run.step->jump_table()[index]) : Exit::next;
    } else {
      return use_memory(run);
    }
  }

 private:
  static constexpr Form kForm = std::bit_cast<Form>(kKey);
  static constexpr Action kAction = kForm.action;
  static constexpr Scalar kScalar = kForm.scalar;

  [[gnu::always_inline]] static Exit use_memory(Run& run) {
    using enum Action;
    if constexpr (kAction == allocate) {
      const Ref object = new_object(run, run.step->size());
      return object.is_null() ? Exit::slow : run.give(object);
    } else if constexpr (kAction == allocate_array) {
      return new_array(run);
    } else if constexpr (kAction == load_field || kAction == store_field) {
      const Ref object = run.object(kForm);
      return is_in(object, run.step->types()) ? access(run, object, run.step->size()) : Exit::slow;
    } else if constexpr (kAction == equal_strings) {
      return compare_strings(run);
    } else if constexpr (kAction == wrap_index) {
      return count_from_end(run);
    } else if constexpr (kAction == load_interior || kAction == store_interior) {
      return access_interior(run);
    } else if constexpr (kAction == load_raw_item || kAction == store_raw_item) {
      return access_raw_item(run);
    } else if constexpr (kAction == load_vtable_slot) {
      return read_vtable(run);
    } else if constexpr (kAction >= load_vtable) {
      return look_at_class(run);
    } else {
      return access_array(run);
    }
  }

  template <auto kFunction, bool kIsBranch = false>
  [[gnu::always_inline]] static Exit apply_to_inputs(Run& run) {
    using Shape = ShapeOf<kFunction>;
    constexpr auto kKinds = Shape::kOperandKinds;
    std::array<Word, 3> operands{};
    if constexpr (kKinds.size() > 0) operands[0] = run.input<kKinds[0]>(kForm, 0);
    if constexpr (kKinds.size() > 1) operands[1] = run.input<kKinds[1]>(kForm, 1);
    if constexpr (kKinds.size() > 2) operands[2] = run.input<kKinds[2]>(kForm, 2);
    Checker checker;
    const Flow flow = apply<kFunction, kIsBranch>(checker, operands.data());
    if (checker.has_failed()) [[unlikely]]
      return Exit::slow;
    if ((flow.to == Flow::To::label) != kForm.is_negated) return run.jump(run.step->target());
    constexpr Kind kResult = kAction == Action::compute ? info(kForm.op).written_kind() : kKinds[0];
    return run.give<kResult>(flow.value);
  }

  // With the bits of a negative dividend flipped, rounding down is the same on both sides of 0.
  [[gnu::always_inline]] static Exit divide_by_constant(Run& run) {
    const Int dividend = run.int_input(kForm, 0);
    if (kAction >= Action::uint_div_by_constant && dividend < 0) [[unlikely]]
      return Exit::slow;
    const Int sign = dividend >> 63;
    const Int high = ops::uint_mul_high(dividend ^ sign, from_word<Int>(run.step->detail));
    const Int quotient = (high >> (run.step->size() % 64)) ^ sign;
    if constexpr (kAction == Action::div_by_constant || kAction == Action::uint_div_by_constant)
      return run.give(quotient);
    return run.give(ops::int_sub(dividend, ops::int_mul(quotient, run.int_input(kForm, 1))));
  }

  [[gnu::always_inline]] static Exit enter_function(Run& run) {
    const Word function =
        run.input<Kind::int_>(kForm, 0) - to_word(RawAddress(RawMemory::kFunctionBlock, 0).bits());
    if (function >= run.thread.entries.size()) [[unlikely]]
      return Exit::slow;
    const Thread::Entry& entry = run.thread.entries[function];
    return entry.shape == run.step->constant ? run.enter(entry.step) : Exit::slow;
  }

  [[gnu::always_inline]] static Ref new_object(const Run& run, std::size_t size) {
    return run.thread.cpu->heap.try_allocate(run.step->types().first, size);
  }

  [[gnu::always_inline]] static Exit new_array(Run& run) {
    const Word length = run.input<Kind::int_>(kForm, 0);
    const std::size_t size = round_up_to_words(run.step->size() + (length * run.step->scale()));
    const Ref array = (length | size) < Cpu::kSmallObjectBytes ? new_object(run, size) : Ref();
    if (array.is_null()) [[unlikely]]
      return Exit::slow;
    store(array.at(run.step->size() - sizeof(Int)), length);
    return run.give(array);
  }

  [[gnu::always_inline]] static bool is_in(Ref object, TypeRange types) {
    return kForm.takes(kTypeKnown) || object.is_in(types);
  }

  // Loads, or stores the last input.
  [[gnu::always_inline]] static Exit access(Run& run, Ref object, std::size_t offset) {
    using enum Action;
    if constexpr (kAction == store_field || kAction == store_item || kAction == store_character ||
                  kAction == store_interior) {
      const Word value = run.input<kind_of(kScalar)>(kForm, kForm.input_count - 1U);
      if (kScalar == Scalar::ref && !kForm.takes(kNoBarrier) &&
          run.thread.cpu->heap.must_note_store(object, from_word<Ref>(value))) [[unlikely]]
        return Exit::slow;
      store_scalar(kScalar, object.at(offset), value);
      return Exit::next;
    } else {
      return run.give<kind_of(kScalar)>(load_scalar(kScalar, object.at(offset)));
    }
  }

  // Work on it burns no fuel.
  [[gnu::always_inline]] static bool is_short(Ref string) {
    return to_word(string.length(kStringItemsOffset)) < Cpu::kBytesPerFuel;
  }

  [[gnu::always_inline]] static Exit compare_strings(Run& run) {
    const Ref one = run.object(kForm);
    const Ref other = from_word<Ref>(run.input<Kind::ref>(kForm, 1));
    if (!one.is_in({kStringType, 1}) || !other.is_in({kStringType, 1}) || !is_short(one))
        [[unlikely]]
      return Exit::slow;
    return run.give(Int{one == other || std::ranges::equal(characters_of<std::uint8_t>(one),
                                                           characters_of<std::uint8_t>(other))});
  }

  // A string is an array too, of a type that is always the same.
  [[gnu::always_inline]] static Exit access_array(Run& run) {
    using enum Action;
    constexpr bool kIsString = kAction >= load_character;
    constexpr TypeId kString = kScalar == Scalar::u8 ? kStringType : kUnicodeType;
    constexpr std::uint32_t kItems = kIsString ? kStringItemsOffset : kArrayItemsOffset;
    const Ref array = run.object(kForm);
    if (!is_in(array, {kIsString ? kString : run.step->types().first, 1})) [[unlikely]]
      return Exit::slow;
    if constexpr (kAction == load_length || kAction == load_string_length) {
      return run.give(array.length(kItems));
    } else if constexpr (kAction == load_hash) {
      const Int hash = load<Int>(array.at(kStringHashOffset));
      if (hash != 0) return run.give(hash);
      using Char = std::conditional_t<kScalar == Scalar::u8, std::uint8_t, char32_t>;
      return is_short(array) ? run.give(keep_hash<Char>(array)) : Exit::slow;
    } else {
      const Int index = run.int_input(kForm, 1);
      if (!is_index(index, array.length(kItems))) [[unlikely]]
        return Exit::slow;
      return access(run, array, item_offset(index, size_of(kScalar), kItems));
    }
  }

  [[gnu::always_inline]] static Exit count_from_end(Run& run) {
    const Int index = run.int_input(kForm, 1);
    if (index >= 0) [[likely]]
      return run.give(index);
    const Ref list = run.object(kForm);
    if (!list.is_in(run.step->types())) return Exit::slow;
    return run.give(ops::int_add(index, load<Int>(list.at(run.step->size()))));
  }

  [[gnu::always_inline]] static Exit access_interior(Run& run) {
    const Ref array = run.object(kForm);
    const Int index = run.int_input(kForm, 1);
    if (!is_in(array, run.step->types()) || !is_index(index, array.length(kArrayItemsOffset)))
        [[unlikely]]
      return Exit::slow;
    const auto stride = from_word<Stride>(run.step->constant);
    return access(run, array, item_offset(index, stride.item_size) + stride.offset);
  }

  // Only in a block with no type, which can hold no ref and is never read-only.
  [[gnu::always_inline]] static Exit access_raw_item(Run& run) {
    const RawAddress address(run.int_input(kForm, 0));
    const Word index = run.input<Kind::int_>(kForm, 1);
    const RawMemory::Block* const block = run.thread.cpu->raw.block_of(address);
    if (block == nullptr || block->type != TypeId::none || index >= block->size) [[unlikely]]
      return Exit::slow;
    const std::size_t offset = address.offset() + (index * size_of(kScalar));
    if (offset + size_of(kScalar) > block->size) [[unlikely]]
      return Exit::slow;
    if constexpr (kAction == Action::load_raw_item)
      return run.give<Kind::int_>(load_scalar(kScalar, block->bytes + offset));
    store_scalar(kScalar, block->bytes + offset, run.input<Kind::int_>(kForm, 2));
    return Exit::next;
  }

  [[gnu::always_inline]] static Exit read_vtable(Run& run) {
    const RawAddress vtable(run.int_input(kForm, 0));
    const RawMemory::Block* const block = run.thread.cpu->raw.block_of(vtable);
    if (block == nullptr || vtable.offset() != 0 || !run.step->types().contains(block->type))
        [[unlikely]]
      return Exit::slow;
    return run.give<kind_of(kScalar)>(load_scalar(kScalar, block->bytes + run.step->size()));
  }

  [[gnu::always_inline]] static Exit look_at_class(Run& run) {
    const Ref instance = run.object(kForm);
    const auto class_of = [&]() -> const Thread::Class& {
      return run.thread.classes[static_cast<std::size_t>(instance.type())];
    };
    if constexpr (kAction == Action::load_vtable) {
      if (!kForm.takes(kTypeKnown) && (!instance.is_object() || class_of().vtable == 0))
          [[unlikely]]
        return Exit::slow;
      return run.give(class_of().vtable);
    } else if constexpr (kAction == Action::load_class_slot) {
      if (!is_in(instance, run.step->types())) [[unlikely]]
        return Exit::slow;
      return run.give<kind_of(kScalar)>(load_scalar(kScalar, class_of().slots + run.step->size()));
    } else {
      if (!is_in(instance, run.thread.declared_classes)) [[unlikely]]
        return Exit::slow;
      const bool holds = from_word<TypeRange>(run.step->constant).contains(instance.type());
      return holds == kForm.is_negated ? run.jump(run.step->target()) : Exit::next;
    }
  }
};

}  // namespace jitcode::threaded
