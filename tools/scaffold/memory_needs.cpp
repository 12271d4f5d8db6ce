#include <jitcode/tools/scaffold/memory_needs.hpp>

namespace jitcode::scaffold {
namespace {

struct MemoryOp {
  const Step& step;
  std::span<const Tracked> values;
  const Program& program;
  World& world;
  PathRecorder& recorder;

  // An op with a result loads it, and any other stores its last value.
  [[nodiscard]] Prediction move(const Cell& cell) const {
    if (step.result != kNone) return {world.load(cell).term};
    world.store(cell, values.back());
    return {};
  }

  [[nodiscard]] Prediction allocate() const {
    if (values.empty()) return {};
    recorder.require(recorder.compute(Op::uint_le, values[0], {2 * kLongest}));
    return {.length = values[0].term};
  }

  [[nodiscard]] Prediction wrap_index(Tracked length) const {
    const bool is_negative = from_word<Int>(values[1].bits) < 0;
    return {(is_negative ? recorder.compute(Op::int_add, values[1], length) : values[1]).term};
  }

  [[nodiscard]] Prediction use_array(Tracked array) const {
    const Type* const type = step.descr<ArrayDescr>(step.descrs.size() - 1).type;
    world.need_object(array, type != nullptr ? *type : world.any_array());
    if (values.size() == 1) return {world.length_of(array).term};
    if (step.op == Op::check_neg_index) return wrap_index(world.length_of(array));
    const Cell cell = world.item(array, values[1]);
    // Another item could hold another value, as when a hash table is probed again.
    if (step.result != kNone && values[1].term != kNone && world.has_seen(cell))
      recorder.offer(step.next, step.next, {values[1].term, values[1].bits, false});
    return move(cell);
  }

  [[nodiscard]] Prediction use_field() const {
    const Cell cell = world.field(values[0], step.descrs[0]);
    if (step.op == Op::jit_force_quasi_immutable) return {};
    if (step.op == Op::check_resizable_neg_index) return wrap_index(world.load(cell));
    if (!info(step.op).has(Role::array)) return move(cell);
    const Tracked array = world.load(cell);
    if (Reading* const reading = recorder.reading_of(array)) reading->is_used = true;
    return use_array(array);
  }

  [[nodiscard]] Prediction use_interior() const {
    const auto& descr = step.descr<InteriorDescr>(0);
    if (descr.owners.count == 0) return {};
    world.need_object(values[0], program.types[descr.owners.first]);
    return move(world.item(values[0], values[1], &descr));
  }

  [[nodiscard]] Prediction use_string(TypeId type) const {
    const bool is_hash = step.op == Op::strhash || step.op == Op::unicodehash;
    if (values[0].bits != 0 || !is_hash) world.need_object(values[0], program.types[type]);
    if (is_hash) return {};
    if (values.size() == 1) return {world.length_of(values[0]).term};
    if (step.values[1].kind == Kind::int_) return move(world.item(values[0], values[1]));
    world.need_object(values[1], program.types[type]);
    recorder.require_range(values[2], values[4], world.length_of(values[0]));
    recorder.require_range(values[3], values[4], world.length_of(values[1]));
    return {};
  }

  // The last three values are the scale, the base and the size.
  [[nodiscard]] Prediction use_bytes() const {
    const std::span<const Tracked> layout = values.last(3);
    const Type* type = world.type_of(values[0]);
    if (type == nullptr || !type->is_array())
      type = layout[1].bits < kStringItemsOffset ? &world.any_array() : &program.types[kStringType];
    world.need_object(values[0], *type);
    const Tracked scaled = recorder.compute(Op::int_mul, values[1], layout[0]);
    recorder.require_range(
        recorder.compute(Op::int_add, scaled, {layout[1].bits - type->size}),
        {from_word<Int>(layout[2].bits) < 0 ? 0 - layout[2].bits : layout[2].bits},
        recorder.compute(Op::int_mul, world.length_of(values[0]), {type->item_size}));
    return {};
  }

  [[nodiscard]] Prediction use_raw() const {
    if (info(step.op).has(Role::raw_field)) {
      const auto& descr = step.descr<FieldDescr>(0);
      if (descr.kind == Kind::ref) return {};
      return move(world.raw(values[0], {descr.offset}, descr.scalar, descr.owners.first));
    }
    const Scalar scalar = step.descr<ArrayDescr>(0).scalar;
    const Word scale = info(step.op).name.starts_with("raw_") ? 1 : size_of(scalar);
    return move(world.raw(values[0], recorder.compute(Op::int_mul, values[1], {scale}), scalar));
  }
};

}  // namespace

Prediction prepare_access(const Step& step, std::span<const Tracked> values, const Program& program,
                          World& world, PathRecorder& recorder) {
  const MemoryOp access = {step, values, program, world, recorder};
  const OpInfo& op = info(step.op);
  if (op.name.starts_with("new")) return access.allocate();
  if (op.name.starts_with("gc_")) return access.use_bytes();
  if (op.has(Role::field)) return access.use_field();
  if (op.has(Role::array)) return access.use_array(values[0]);
  if (op.has(Role::interior)) return access.use_interior();
  if (op.has(Role::raw_field) || op.has(Role::raw_array)) return access.use_raw();
  if (step.op >= Op::strlen && step.op <= Op::strhash) return access.use_string(kStringType);
  if (step.op >= Op::unicodelen && step.op <= Op::unicodehash)
    return access.use_string(kUnicodeType);
  return {};
}

}  // namespace jitcode::scaffold
