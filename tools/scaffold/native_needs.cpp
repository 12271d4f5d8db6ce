#include <jitcode/tools/scaffold/native_needs.hpp>

#include <algorithm>

namespace jitcode::scaffold {
namespace {

struct Call {
  std::string_view name;
  std::span<const Tracked> ints;
  std::span<const Tracked> refs;
  const Program* program;
  World* world;
  PathRecorder* recorder;

  [[nodiscard]] Prediction divide() const {
    recorder->require(recorder->compute(Op::int_is_true, ints.subspan(1)));
    const bool is_remainder = name.ends_with("MOD") || name.ends_with("mod");
    return {recorder->compute(is_remainder ? Op::int_mod : Op::int_floordiv, ints).term};
  }

  // Made-up strings all differ, so two are equal if they are the same.
  [[nodiscard]] Prediction use_strings() const {
    const Type& type = program->types[name.starts_with("OS_UNI") ? kUnicodeType : kStringType];
    const bool is_equality = name.ends_with("_EQUAL") || name.ends_with("EQ_NONNULL");
    for (const Tracked string : refs) {
      if (string.bits != 0 || !name.ends_with("_EQUAL")) world->need_object(string, type);
    }
    if (is_equality) return {recorder->compute(Op::int_eq, refs).term};
    const Tracked length = world->length_of(refs[0]);
    if (name.ends_with("_CONCAT"))
      return {.length = recorder->compute(Op::int_add, length, world->length_of(refs[1])).term};
    if (name.ends_with("_SLICE")) {
      const Tracked count = recorder->compute(Op::int_sub, ints[1], ints[0]);
      recorder->require_range(ints[0], count, length);
      return {.length = count.term};
    }
    if (name.ends_with("_COPY_TO_RAW")) {
      recorder->require_range(ints[1], ints[2], length);
      const Word last = (ints[2].bits * type.item_size) - 1;
      if (ints[2].bits != 0) world->raw(ints[0], {last}, Scalar::u8);
    }
    return {};
  }

  [[nodiscard]] Prediction copy_items() const {
    const Type* type = &world->any_array();
    for (const Tracked array : refs) {
      const Type* const own = world->type_of(array);
      if (own != nullptr && own->is_array() && own->size == kArrayItemsOffset &&
          (type->may_be_retyped || array.term == kNone) && !own->may_be_retyped) {
        type = own;
      }
    }
    for (const Tracked array : refs) world->need_object(array, *type);
    const Tracked count = ints[2];
    if (from_word<Int>(count.bits) <= 0) return {};
    recorder->require_range(ints[0], count, world->length_of(refs.front()));
    recorder->require_range(ints[1], count, world->length_of(refs.back()));
    std::vector<Tracked> items;
    for (Word at = 0; at < std::min<Word>(count.bits, kLongest); ++at)
      items.push_back(world->load(world->item(refs.front(), {ints[0].bits + at})));
    for (Word at = 0; at < items.size(); ++at) {
      if (Reading* const reading = recorder->reading_of(items[at])) reading->is_used = true;
      world->store(world->item(refs.back(), {ints[1].bits + at}), items[at]);
    }
    return {};
  }

  [[nodiscard]] Prediction shrink() const {
    const Type* const type = world->type_of(refs[0]);
    world->need_object(refs[0],
                       type != nullptr && type->is_array() ? *type : program->types[kStringType]);
    recorder->require_range({}, ints[0], world->length_of(refs[0]));
    return {.length = ints[0].term};
  }
};

}  // namespace

std::optional<Prediction> prepare_native(const Native& native, std::span<const Tracked> arguments,
                                         const Program& program, World& world,
                                         PathRecorder& recorder) {
  const std::string_view name = native.name;
  const Call call = {name,
                     arguments.first(native.arity[Kind::int_]),
                     arguments.subspan(native.arity[Kind::int_], native.arity[Kind::ref]),
                     &program,
                     &world,
                     &recorder};
  if (name.starts_with("OS_INT_") || name.starts_with("ll_int_py_")) return call.divide();
  if (name.starts_with("OS_STR") || name.starts_with("OS_UNI")) return call.use_strings();
  if (name.starts_with("OS_ARRAY") || name.starts_with("ll_array")) return call.copy_items();
  if (name == "OS_SHRINK_ARRAY") return call.shrink();
  if (name == "OS_RAW_MALLOC_VARSIZE_CHAR") {
    recorder.require(recorder.compute(Op::uint_le, call.ints[0], {kLongest}));
    return Prediction{.length = call.ints[0].term};
  }
  // Only what malloc gave can be freed.
  const bool frees_own_block = name == "OS_RAW_FREE" && call.ints[0].term == kNone &&
                               !world.is_made_up_block(call.ints[0].bits);
  if (frees_own_block || name == "OS_MATH_SQRT" || name.starts_with("ll_int2") ||
      name.starts_with("_ll_1_cast_")) {
    return Prediction{};
  }
  return std::nullopt;
}

}  // namespace jitcode::scaffold
