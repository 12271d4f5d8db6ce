// The fast path of each form. It either does all that the op would, or changes nothing and asks for
// the slow path; so no trap, limit or collection is decided here.
#pragma once

#include <jitcode/interp/semantics.hpp>
#include <jitcode/interp/threaded/form.hpp>

namespace jitcode::threaded {

enum class Exit : std::uint8_t {
  next,
  moved,  // the step, and perhaps the frame, is another
  slow,
};

// The arguments of a handler, while it is being inlined.
struct Run {
  const Step* step;
  Word* frame;
  Thread& thread;
  Cpu& cpu;
  Int fuel;

  template <Form kForm, std::size_t kPosition, class T = Word>
  [[gnu::always_inline]] [[nodiscard]] T input() const {
    return from_word<T>(kForm.constant_at == kPosition ? step->constant
                                                       : frame[step->inputs[kPosition]]);
  }

  template <class T>
  [[gnu::always_inline]] [[nodiscard]] Exit give(T result) const {
    frame[step->result] = to_word(result);
    return Exit::next;
  }

  [[gnu::always_inline]] Exit jump(const Step* target) {
    if (fuel == 0) [[unlikely]]
      return Exit::slow;
    --fuel;
    step = target;
    return Exit::moved;
  }

  [[gnu::always_inline]] Exit enter(const Step* entry) {
    Word* const callee = frame + step->size();
    const Int depth_left = FrameHeader::of(frame).depth_left;
    if (callee >= thread.stack_limit || depth_left == 0 || fuel == 0) [[unlikely]]
      return Exit::slow;
    FrameHeader::of(callee) = {step, frame, depth_left - 1};
    frame = callee;
    return jump(entry);
  }

  [[gnu::always_inline]] Exit leave(Word result) {
    const FrameHeader& header = FrameHeader::of(frame);
    const Step* const call = header.call;
    frame = header.caller;
    frame[call->result] = result;
    step = call + 1;
    return Exit::moved;
  }
};

template <Form kForm, auto kFunction, bool kIsBranch, bool kHasResult>
[[gnu::always_inline]] inline Exit compute(Run& run) {
  constexpr std::size_t kCount = ShapeOf<kFunction>::kOperandCount;
  std::array<Word, 3> operands{};
  if constexpr (kCount > 0) operands[0] = run.input<kForm, 0>();
  if constexpr (kCount > 1) operands[1] = run.input<kForm, 1>();
  if constexpr (kCount > 2) operands[2] = run.input<kForm, 2>();
  Checker checker;
  const Flow flow = apply<kFunction, kIsBranch>(checker, operands.data());
  if (checker.has_failed()) [[unlikely]]
    return Exit::slow;
  if (flow.to == Flow::To::label) return run.jump(run.step->target());
  return kHasResult ? run.give(flow.value) : Exit::next;
}

constexpr bool is_on_string(Action action) {
  return action == Action::load_character || action == Action::store_character ||
         action == Action::load_string_length;
}

constexpr std::uint32_t items_offset(Action action) {
  return is_on_string(action) ? kStringItemsOffset : kArrayItemsOffset;
}

template <Form kForm>
[[gnu::always_inline]] inline bool is_expected_array(const Run& run, Ref array) {
  constexpr TypeId kString = kForm.scalar == Scalar::u8 ? kStringType : kUnicodeType;
  return array.is_object() &&
         array.type() == (is_on_string(kForm.action) ? kString : run.step->types().first);
}

template <Form kForm, std::size_t kPosition>
[[gnu::always_inline]] inline Exit put(const Run& run, Ref object, std::size_t offset) {
  const Word value = run.input<kForm, kPosition>();
  if constexpr (kForm.scalar == Scalar::ref) {
    if (run.cpu.heap.must_note_store(object, from_word<Ref>(value))) [[unlikely]]
      return Exit::slow;
  }
  store_scalar(kForm.scalar, object.at(offset), value);
  return Exit::next;
}

template <Form kForm>
[[gnu::always_inline]] inline Exit access_field(Run& run) {
  const Ref object = run.input<kForm, 0, Ref>();
  if (!object.is_in(run.step->types())) [[unlikely]]
    return Exit::slow;
  if constexpr (kForm.action == Action::store_field)
    return put<kForm, 1>(run, object, run.step->size());
  return run.give(load_scalar(kForm.scalar, object.at(run.step->size())));
}

template <Form kForm>
[[gnu::always_inline]] inline Exit access_item(Run& run) {
  constexpr Action kAction = kForm.action;
  const Ref array = run.input<kForm, 0, Ref>();
  if (!is_expected_array<kForm>(run, array)) [[unlikely]]
    return Exit::slow;
  const Int length = array.length(items_offset(kAction));
  if constexpr (kAction == Action::load_length || kAction == Action::load_string_length)
    return run.give(length);

  const Int index = run.input<kForm, 1, Int>();
  if (!is_index(index, length)) [[unlikely]]
    return Exit::slow;
  const std::size_t offset = item_offset(index, size_of(kForm.scalar), items_offset(kAction));
  if constexpr (kAction == Action::store_item || kAction == Action::store_character)
    return put<kForm, 2>(run, array, offset);
  return run.give(load_scalar(kForm.scalar, array.at(offset)));
}

template <Form kForm>
[[gnu::always_inline]] inline Exit access_interior(Run& run) {
  const Ref array = run.input<kForm, 0, Ref>();
  const Int index = run.input<kForm, 1, Int>();
  if (!array.is_in(run.step->types()) || !is_index(index, array.length(kArrayItemsOffset)))
      [[unlikely]]
    return Exit::slow;
  const auto stride = from_word<Stride>(run.step->constant);
  const std::size_t offset = item_offset(index, stride.item_size) + stride.offset;
  if constexpr (kForm.action == Action::store_interior) return put<kForm, 2>(run, array, offset);
  return run.give(load_scalar(kForm.scalar, array.at(offset)));
}

// Only in a block with no type, which can hold no ref and is never read-only.
template <Form kForm>
[[gnu::always_inline]] inline Exit access_raw_item(Run& run) {
  const RawAddress address(run.input<kForm, 0, Int>());
  const Word index = run.input<kForm, 1>();
  const RawMemory::Block* const block = run.cpu.raw.block_of(address);
  if (block == nullptr || block->type != TypeId::none || index >= block->size) [[unlikely]]
    return Exit::slow;
  const std::size_t offset = address.offset() + (index * size_of(kForm.scalar));
  if (offset + size_of(kForm.scalar) > block->size) [[unlikely]]
    return Exit::slow;
  if constexpr (kForm.action == Action::load_raw_item)
    return run.give(load_scalar(kForm.scalar, block->bytes + offset));
  store_scalar(kForm.scalar, block->bytes + offset, run.input<kForm, 2>());
  return Exit::next;
}

// Only a short one, for which no fuel is worth charging.
template <Form kForm>
[[gnu::always_inline]] inline Exit allocate_array(Run& run) {
  constexpr Word kShort = 512;
  const Word length = run.input<kForm, 0>();
  const std::size_t size = round_up_to_words(run.step->size() + (length * run.step->inputs[1]));
  const Ref array =
      (length | size) < kShort ? run.cpu.heap.try_allocate(run.step->types().first, size) : Ref();
  if (array.is_null()) [[unlikely]]
    return Exit::slow;
  store(array.at(run.step->size() - sizeof(Int)), length);
  return run.give(array);
}

template <Form kForm>
[[gnu::always_inline]] inline Exit load_vtable(Run& run) {
  const Ref instance = run.input<kForm, 0, Ref>();
  const Int vtable = instance.is_object() ? run.cpu.type_of(instance).vtable : 0;
  return vtable != 0 ? run.give(vtable) : Exit::slow;
}

template <Form kForm>
[[gnu::always_inline]] inline Exit load_slot(Run& run) {
  const RawAddress vtable(run.input<kForm, 0, Int>());
  const RawMemory::Block* const block = run.cpu.raw.block_of(vtable);
  if (block == nullptr || vtable.offset() != 0 || !run.step->types().contains(block->type))
      [[unlikely]]
    return Exit::slow;
  return run.give(load_scalar(kForm.scalar, block->bytes + run.step->size()));
}

template <Form kForm>
[[gnu::always_inline]] inline Exit call_computed(Run& run) {
  const Word function =
      run.input<kForm, 0>() - to_word(RawAddress(RawMemory::kFunctionBlock, 0).bits());
  if (function >= run.thread.entries.size()) [[unlikely]]
    return Exit::slow;
  const Thread::Entry& entry = run.thread.entries[function];
  return entry.shape == run.step->constant ? run.enter(entry.step) : Exit::slow;
}

template <Form kForm>
[[gnu::always_inline]] inline Exit perform(Run& run) {
  constexpr Action kAction = kForm.action;
  if constexpr (kAction == Action::compute) {
    constexpr const OpInfo& kOp = info(kForm.op);
    return compute < kForm, kFunctionOf<kForm.op>, kOp.has(Role::label),
           kOp.result != Kind::void_ > (run);
  } else if constexpr (kAction == Action::floored_div) {
    return compute<kForm, &floored_div, false, true>(run);
  } else if constexpr (kAction == Action::floored_mod) {
    return compute<kForm, &floored_mod, false, true>(run);
  } else if constexpr (kAction == Action::square_root) {
    return compute<kForm, &square_root, false, true>(run);
  } else if constexpr (kAction == Action::leave) {
    return run.leave(run.input<kForm, 0>());
  } else if constexpr (kAction == Action::call) {
    return run.enter(run.step->target());
  } else if constexpr (kAction == Action::call_computed) {
    return call_computed<kForm>(run);
  } else if constexpr (kAction == Action::jump_by_table) {
    const Word index = run.input<kForm, 0>() - run.step->constant;
    return index < run.step->size() ? run.jump(run.step->jump_table()[index]) : Exit::next;
  } else if constexpr (kAction == Action::allocate) {
    const Ref object = run.cpu.heap.try_allocate(run.step->types().first, run.step->size());
    return object.is_null() ? Exit::slow : run.give(object);
  } else if constexpr (kAction == Action::load_field || kAction == Action::store_field) {
    return access_field<kForm>(run);
  } else if constexpr (kAction == Action::allocate_array) {
    return allocate_array<kForm>(run);
  } else if constexpr (kAction == Action::load_interior || kAction == Action::store_interior) {
    return access_interior<kForm>(run);
  } else if constexpr (kAction == Action::load_raw_item || kAction == Action::store_raw_item) {
    return access_raw_item<kForm>(run);
  } else if constexpr (kAction == Action::load_vtable) {
    return load_vtable<kForm>(run);
  } else if constexpr (kAction == Action::load_slot) {
    return load_slot<kForm>(run);
  } else {
    return access_item<kForm>(run);
  }
}

}  // namespace jitcode::threaded
