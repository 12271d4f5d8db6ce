#include <jitcode/tools/scaffold/world.hpp>

#include <jitcode/runtime/raw_access.hpp>

namespace jitcode::scaffold {
namespace {

using Form = Shape::Form;

constexpr Word kBlockBytes = 4096;
constexpr std::string_view kLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

bool is_string(const Type& type) { return type.id() == kStringType || type.id() == kUnicodeType; }

Word block_of(Word address) {
  return to_word(RawAddress(RawAddress(from_word<Int>(address)).block(), 0).bits());
}

std::uint32_t narrow(Word word) { return static_cast<std::uint32_t>(word); }

}  // namespace

std::string_view name_of_function(const Code& code, const Input& input) {
  if (input.source != Source::field && input.source != Source::slot) return "some_function";
  return code.members()[input.key].function;
}

World::World(const Code& code, Inputs& inputs, Cpu& cpu, PathRecorder& recorder)
    : code_(&code),
      inputs_(&inputs),
      cpu_(&cpu),
      recorder_(&recorder),
      any_instance_(std::get<SizeDescr>(cpu.program.jitcodes.back().descrs[0]).type),
      any_array_(std::get<ArrayDescr>(cpu.program.jitcodes.back().descrs[1]).type) {}

void World::begin(const Choices& fixed) {
  fixed_ = &fixed;
  // `clear` would give their memory back.
  const auto empty = [](auto& map) { map.erase(map.begin(), map.end()); };
  empty(read_);
  empty(made_);
  empty(objects_);
  empty(cells_);
}

Tracked World::read(const Input& way, Word usual) {
  const InputId id = inputs_->find_or_add(way);
  if (const auto known = read_.find(id); known != read_.end()) return known->second;

  Path& path = recorder_->path();
  const Form form = (*inputs_)[id].shape.form;
  Word value = form == Form::number ? usual : identity_of(id);
  for (const Choices* const choices : {static_cast<const Choices*>(&path.choices), fixed_}) {
    const auto chosen = choices->find(id);
    if (chosen != choices->end() && inputs_->allows(id, chosen->second)) value = chosen->second;
  }
  path.readings.push_back({id, value, form});
  const TermId term = recorder_->add(
      {.form = Term::Form::input, .reading = narrow(path.readings.size() - 1), .value = value});
  const bool is_in_memory = value != 0 && (form == Form::object || form == Form::raw);
  const Word bits = is_in_memory ? make(inputs_->with_identity(value), form) : value;
  return read_[id] = {bits, term};
}

InputId World::constant(std::uint32_t unknown) {
  const Kind kind = cpu_->program.unknowns[unknown].kind;
  const std::string& text =
      cpu_->program.bytecode.constants.text(cpu_->program.unknowns[unknown].constant);
  Shape shape;
  if (kind == Kind::int_ && text.starts_with("<*"))
    shape.form = text.ends_with("vtable>") ? Form::vtable : Form::raw;
  if (text == "<* struct rpy_string>") shape.type = &cpu_->program.types[kStringType];
  if (text == "<* struct rpy_unicode>") shape.type = &cpu_->program.types[kUnicodeType];
  return inputs_->find_or_add(
      {.source = Source::constant, .kind = kind, .key = unknown, .shape = shape});
}

Tracked World::read_constant(std::uint32_t unknown) {
  return read(Input((*inputs_)[constant(unknown)]));
}

Word World::make(InputId identity, Form form) {
  if (const auto known = made_.find(identity); known != made_.end()) return known->second;
  if (form == Form::object) return made_[identity] = make_object(identity);
  const Word address = to_word(raw_malloc(*cpu_, kBlockBytes));
  objects_[address] = {identity};
  return made_[identity] = address;
}

Word World::make_object(InputId identity) {
  const Input input = (*inputs_)[identity];
  if (input.shape.type == nullptr) {
    const Tracked of_class = read({.source = Source::class_, .parent = identity});
    const Word instance = to_word(cpu_->allocate(*any_instance_));
    objects_[instance] = {identity, of_class};
    if (input.source == Source::constant) note_owner(of_class, code_->owner_of_constant(input.key));
    return instance;
  }
  const Type& type = *input.shape.type;
  note(identity, Trait::type, static_cast<std::uint32_t>(type.id()));
  const Tracked length =
      read({.source = Source::length, .parent = identity}, is_string(type) ? 1 : 0);
  const Ref sequence = cpu_->allocate(type, from_word<Int>(length.bits));
  objects_[to_word(sequence)] = {.identity = identity, .length = length.term};
  if (!is_string(type) || sequence.is_null()) return to_word(sequence);

  // Natives read strings, so these cannot wait for an op to ask.
  const Word letter = letters_.try_emplace(identity, letters_.size()).first->second;
  const Scalar scalar = type.fields[0].scalar;
  for (std::uint32_t index = 0; index < length.bits; ++index) {
    const Tracked character =
        read({.source = Source::item, .parent = identity, .index = index, .scalar = scalar},
             to_word(kLetters[(letter + index) % kLetters.size()]));
    store_scalar(scalar, sequence.at(item_offset(index, type.item_size, type.size)),
                 character.bits);
  }
  return to_word(sequence);
}

void World::note(const Input& fact) {
  const InputId id = inputs_->find_or_add(fact);
  if (read_.try_emplace(id).second) recorder_->path().readings.push_back({id, 1});
}

void World::note(InputId parent, Trait trait, std::uint32_t index) {
  if (parent == kNone) return;
  note({.source = Source::trait,
        .parent = parent,
        .key = static_cast<std::uint32_t>(trait),
        .index = index});
}

void World::note_owner(Tracked of_class, OwnerId owner) {
  const InputId identity = inputs_->with_identity(of_class.bits);
  if (identity != kNone && owner != kNone)
    note({.source = Source::has_owner, .parent = identity, .key = owner});
}

void World::examine(Tracked pointer) {
  if (!recorder_->is_pointer(pointer)) return;
  const Reading reading = *recorder_->reading_of(pointer);
  const InputId identity = inputs_->with_identity(reading.value);
  if (identity != kNone && (*inputs_)[identity].is_shared) note(identity, Trait::is_examined);
  if (reading.form == Form::vtable) note(identity, Trait::is_compared);
}

World::Object World::object_at(Word address) const {
  const auto known = objects_.find(address);
  return known == objects_.end() ? Object{} : known->second;
}

const Type* World::type_of(Tracked ref) const {
  const Ref object = from_word<Ref>(ref.bits);
  return object.is_object() ? &cpu_->type_of(object) : nullptr;
}

bool World::is_made_up_block(Word address) const {
  return object_at(block_of(address)).identity != kNone;
}

void World::restart_with(InputId input, Shape shape) {
  if (recorder_->has_stopped()) return;
  inputs_->reshape(input, shape);
  recorder_->stop(Path::End::restart);
}

void World::need_object(Tracked ref, const Type& type) {
  recorder_->require(recorder_->compute(Op::int_is_true, std::array{ref}));
  const auto known = objects_.find(ref.bits);
  if (known == objects_.end() || known->second.identity == kNone || type_of(ref) == nullptr) return;
  Object& object = known->second;
  const auto is_plain_array = [](const Type& other) {
    return other.is_array() && !is_string(other);
  };
  // A descr that is never used on an item goes with any array.
  const bool fits = type_of(ref) == &type || (type.may_be_retyped && is_plain_array(*type_of(ref)));
  const bool may_change =
      object.used_as == nullptr || (object.used_as->may_be_retyped && is_plain_array(type));
  if (may_change) object.used_as = &type;
  if (fits) {
    examine(ref);
  } else if (may_change) {
    restart_with(object.identity, {Form::object, &type == any_instance_ ? nullptr : &type});
  } else {
    recorder_->stop(Path::End::lost);
  }
}

bool World::need_address(Tracked address, Form form) {
  const std::vector<Term>& terms = recorder_->path().terms;
  TermId base = address.term;
  while (base != kNone && form == Form::raw && terms[base].op == Op::int_add) {
    const Term::Operands& operands = terms[base].operands;
    base = operands[terms[operands[0]].form == Term::Form::constant ? 1 : 0];
  }
  const Reading* const reading = recorder_->reading_of({0, base});
  if (reading == nullptr) return !recorder_->has_stopped();
  if (size_of((*inputs_)[reading->input].scalar) < sizeof(Word)) {
    recorder_->stop(Path::End::lost);
  } else if (reading->form != form) {
    restart_with(reading->input, {form});
  } else {
    recorder_->require(recorder_->compute(Op::int_is_true, std::array{address}));
  }
  return !recorder_->has_stopped();
}

Tracked World::class_of(Tracked instance) {
  need_object(instance, *any_instance_);
  const Tracked of_class = object_at(instance.bits).class_;
  note(inputs_->with_identity(of_class.bits), Trait::has_vtable);
  return of_class;
}

Tracked World::length_of(Tracked sequence) {
  const Type* const type = type_of(sequence);
  if (type == nullptr) return {};
  return {to_word(type->length_of(from_word<Ref>(sequence.bits))), object_at(sequence.bits).length};
}

void World::add_struct(Word made, const Step& step) {
  const Tracked of_class = read({.source = Source::made_class, .key = step.descrs[0].pooled});
  objects_[made] = {.class_ = of_class};
  note(inputs_->with_identity(of_class.bits),
       step.op == Op::new_with_vtable ? Trait::has_vtable : Trait::has_no_vtable);
  note_owner(of_class, code_->owner_of_descr(step.descrs[0].pooled));
}

void World::add_sequence(Word made, TermId length) { objects_[made] = {.length = length}; }

Cell World::field(Tracked object, const Step::DescrUse& use) {
  const auto& descr = std::get<FieldDescr>(*use.descr);
  if (use.member == kNone) {
    need_object(object, is_string(*descr.declared_owner) ? *descr.declared_owner : *any_instance_);
    return {};
  }
  need_object(object, *any_instance_);
  if (recorder_->has_stopped()) return {};
  const Object known = object_at(object.bits);
  note_owner(known.class_, code_->members()[use.member].owner);
  return {object.bits,
          {Source::field, descr.kind, known.identity, use.member},
          jitcode::field(*cpu_, from_word<Ref>(object.bits), descr, Access::write)};
}

Cell World::item(Tracked sequence, Tracked index, const InteriorDescr* interior) {
  const Tracked length = length_of(sequence);
  recorder_->require(recorder_->compute(Op::uint_lt, index, length));
  if (recorder_->has_stopped() || index.bits >= length.bits) return {};
  const Type& type = *type_of(sequence);
  if (interior != nullptr ? !interior->owners.contains(type.id()) : !type.has_scalar_items())
    return {};
  const Scalar scalar = interior != nullptr ? interior->scalar : type.fields[0].scalar;
  const std::uint32_t offset = interior != nullptr ? interior->offset : 0;
  return {sequence.bits,
          {Source::item, kind_of(scalar), object_at(sequence.bits).identity, offset,
           narrow(index.bits), scalar},
          {from_word<Ref>(sequence.bits),
           item_offset(from_word<Int>(index.bits), type.item_size, type.size) + offset, scalar}};
}

Cell World::raw(Tracked address, Tracked offset, Scalar scalar, TypeId layout) {
  if (!need_address(address, Form::raw)) return {};
  const Word start = block_of(address.bits);
  const RawMemory::Block* const block = cpu_->raw.block_of(RawAddress(from_word<Int>(start)));
  if (block == nullptr) return {};
  const Object known = object_at(start);
  const Tracked at = recorder_->compute(Op::int_add, offset, {address.bits - start});
  const Tracked size = {block->size, known.length};
  recorder_->require_range(at, {size_of(scalar)}, size);
  if (recorder_->has_stopped() || at.bits > size.bits || at.bits + size_of(scalar) > size.bits)
    return {};
  note(known.identity, Trait::extent, narrow(at.bits) + size_of(scalar));
  note(known.identity, Trait::type,
       static_cast<std::uint32_t>(address.bits == start ? layout : TypeId::none));
  return {start,
          {Source::item, kind_of(scalar), known.identity, 0, narrow(at.bits), scalar},
          {block->bytes + at.bits, scalar}};
}

Tracked World::slot(InputId of_class, MemberId member) {
  note_owner({identity_of(of_class)}, code_->members()[member].owner);
  note(of_class, Trait::has_vtable);
  return read({Source::slot, code_->members()[member].kind, of_class, member});
}

Tracked World::load(const Cell& cell) {
  if (cell.holder == 0) return {};
  if (const auto known = cells_.find(cell.key()); known != cells_.end())
    return {cell.place.get<Word>(), known->second};
  if (cell.input.parent == kNone) return {cell.place.get<Word>()};

  const Tracked value = read(cell.input);
  if (cell.input.kind == Kind::ref) {
    cell.place.set(*cpu_, from_word<Ref>(value.bits));
  } else {
    cell.place.set(*cpu_, value.bits);
  }
  cells_[cell.key()] = value.term;
  return value;
}

void World::store(const Cell& cell, Tracked value) {
  if (cell.holder == 0) return;
  cells_[cell.key()] = value.term;
  note(cell.input.parent, Trait::is_written);
}

}  // namespace jitcode::scaffold
