// What one run finds around it. An input is made on the machine's heap just before an op first
// needs it, and the terms of the values in objects are kept beside them.
//
// Every instance is of one undeclared type here, which takes any field; its class is an input like
// any other. Nothing may move, so a run that fills the nursery is lost.
#pragma once

#include <string_view>

#include <jitcode/runtime/access.hpp>
#include <jitcode/tools/scaffold/path.hpp>

namespace jitcode::scaffold {

// A stub that gives the program the types that made-up objects need. It must be the last jitcode.
inline constexpr std::string_view kProbe = R"(
.stub `types for the search`:
    new_with_vtable <SizeDescr of any instance> -> %r0
    arraylen_gc %r0, <ArrayDescr of any array> -> %i0
    void_return
)";

// A field or item. After a failed check it has no holder.
struct Cell {
  Word holder = 0;
  Input input;  // that it holds until it is written; there is none if that has no parent
  Place place;

  using Key = std::tuple<Word, std::uint32_t, std::uint32_t>;
  [[nodiscard]] Key key() const { return {holder, input.key, input.index}; }
};

class World {
 public:
  World(const Code& code, Inputs& inputs, Cpu& cpu, PathRecorder& recorder);

  void begin(const Choices& fixed);

  Tracked read(const Input& way, Word usual = 0);
  Tracked read_constant(std::uint32_t unknown);
  InputId constant(std::uint32_t unknown);
  void note(InputId parent, Trait trait, std::uint32_t index = 0);
  void examine(Tracked pointer);

  // These say what the op at hand takes a value for. If it was made up as something else, the run
  // starts again.
  void need_object(Tracked ref, const Type& type);
  bool need_address(Tracked address, Shape::Form form);
  Tracked class_of(Tracked instance);

  [[nodiscard]] const Type& any_array() const { return *any_array_; }
  [[nodiscard]] const Type* type_of(Tracked ref) const;
  [[nodiscard]] bool is_made_up_block(Word address) const;
  Tracked length_of(Tracked sequence);

  // The run has made an object or a raw block.
  void add_struct(Word made, const Step& step);
  void add_sequence(Word made, TermId length);

  Cell field(Tracked object, const Step::DescrUse& use);
  Cell item(Tracked sequence, Tracked index, const InteriorDescr* interior = nullptr);
  Cell raw(Tracked address, Tracked offset, Scalar scalar, TypeId layout = TypeId::none);
  Tracked slot(InputId of_class, MemberId member);

  [[nodiscard]] bool has_seen(const Cell& cell) const { return cells_.contains(cell.key()); }
  Tracked load(const Cell& cell);
  void store(const Cell& cell, Tracked value);

 private:
  struct Object {
    InputId identity = kNone;  // if it is made up
    Tracked class_;
    TermId length = kNone;
    const Type* used_as = nullptr;
  };

  Word make(InputId identity, Shape::Form form);
  Word make_object(InputId identity);
  void note(const Input& fact);
  void note_owner(Tracked of_class, OwnerId owner);
  void restart_with(InputId input, Shape shape);
  [[nodiscard]] Object object_at(Word address) const;

  const Code* code_;
  Inputs* inputs_;
  Cpu* cpu_;
  PathRecorder* recorder_;
  const Type* any_instance_;
  const Type* any_array_;
  absl::flat_hash_map<InputId, Word> letters_;  // so that no two strings are equal by chance

  const Choices* fixed_ = nullptr;
  absl::flat_hash_map<InputId, Tracked> read_;
  absl::flat_hash_map<InputId, Word> made_;
  absl::flat_hash_map<Word, Object> objects_;
  absl::flat_hash_map<Cell::Key, TermId> cells_;
};

// For an input that is the address of a function.
std::string_view name_of_function(const Code& code, const Input& input);

}  // namespace jitcode::scaffold
