#include <jitcode/tools/scaffold/inputs.hpp>

namespace jitcode::scaffold {

Inputs::Family Inputs::family_of(const Input& input) {
  return {input.source, input.kind, input.source == Source::item ? input.parent : kNone, input.key};
}

InputId Inputs::find_or_add(Input way) {
  const auto [entry, is_new] = ids_.try_emplace(
      std::tuple(way.source, way.kind, way.parent, way.key, way.index), inputs_.size());
  if (!is_new) return entry->second;
  way.is_shared =
      way.parent == kNone ? way.source >= Source::constant : inputs_[way.parent].is_shared;
  if (way.kind == Kind::ref) way.shape.form = Shape::Form::object;
  if (way.source == Source::class_ || way.source == Source::made_class)
    way.shape.form = Shape::Form::vtable;
  if (const auto learnt = learnt_.find(family_of(way)); learnt != learnt_.end())
    way.shape = learnt->second;
  inputs_.push_back(way);
  return entry->second;
}

InputId Inputs::with_identity(Word value) const {
  const Word distance = value - kFirstIdentity;
  return distance % kIdentitySpacing == 0 && distance / kIdentitySpacing < inputs_.size()
             ? static_cast<InputId>(distance / kIdentitySpacing)
             : kNone;
}

void Inputs::reshape(InputId input, Shape shape) {
  learnt_[family_of(inputs_[input])] = inputs_[input].shape = shape;
}

bool Inputs::allows(InputId id, Word value) const {
  const Input& input = inputs_[id];
  if (input.is_pointer()) {
    if (input.source == Source::made_class) return value == identity_of(id);
    if (value == 0) return input.source != Source::class_ && input.source != Source::exception;
    const InputId other = with_identity(value);
    return other != kNone && inputs_[other].shape.form == input.shape.form &&
           (inputs_[other].is_shared || !input.is_shared);
  }
  if (input.source == Source::length) return value <= kLongest;
  if (input.source == Source::raises || input.source == Source::is_a) return value <= 1;
  constexpr Word kLastCodePoint = 0x10FFFF;
  if (input.scalar == Scalar::u32) return value <= kLastCodePoint;
  return with_type(input.scalar,
                   [value]<class T>(T /*zero*/) { return to_word(from_word<T>(value)) == value; });
}

}  // namespace jitcode::scaffold
