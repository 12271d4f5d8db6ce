// Bytes back to a Listing. A .jcb file is read through here, so nothing is taken on trust.
#include <algorithm>
#include <cstdlib>

#include <jitcode/ir/bytecode.hpp>
#include <jitcode/ir/limits.hpp>

namespace jitcode {
namespace {

class Decoder {
 public:
  Decoder(const ModuleTables& tables, const Jitcode& jitcode)
      : tables_(&tables), jitcode_(&jitcode) {
    static_cast<JitcodeHead&>(listing_) = jitcode;
  }

  std::optional<Listing> decode() && {
    listing_.instructions.reserve(jitcode_->lines.size());
    for (const Jitcode::Line& line : jitcode_->lines) {
      if (!sound_) break;
      decode_instruction(line);
    }
    check(at_ == jitcode_->code.size() && constants_ == jitcode_->constants.size());
    check_labels();
    return sound_ ? std::optional(std::move(listing_)) : std::nullopt;
  }

 private:
  bool check(bool condition) { return sound_ = sound_ && condition; }

  template <class T>
  T next(const std::vector<T>& table, std::size_t& used) {
    return check(used < table.size()) ? table[used++] : T{};
  }

  std::uint32_t byte() { return next(jitcode_->code, at_); }

  std::uint32_t two_bytes() {
    const std::uint32_t low = byte();
    return low | (byte() << 8);
  }

  void decode_instruction(const Jitcode::Line& line) {
    Instruction& instruction = listing_.instructions.emplace_back();
    instruction.location = {jitcode_->location.file, line.line, line.column};
    instruction.offset = static_cast<std::uint32_t>(at_);
    instruction.shows_targets = line.shows_targets;
    const std::uint32_t opcode = line.is_silent ? static_cast<std::uint32_t>(Op::live) : byte();
    if (!check(opcode < kOpCount)) return;
    instruction.op = static_cast<Op>(opcode);
    const OpInfo& op = info(instruction.op);
    check(op.calls || !line.shows_targets);
    if (instruction.op == Op::live) {
      check(line.is_silent == (jitcode_->live_size == 0));
      decode_live(instruction);
      return;
    }
    for (const Parameter& parameter : op.parameters()) decode_operand(parameter, instruction);
    if (op.result != Kind::void_)
      instruction.result = {op.result, static_cast<std::uint16_t>(byte())};
  }

  void decode_live(Instruction& live) {
    if (jitcode_->live_size > 0) check(two_bytes() == lives_++);
    const Operand list = next(jitcode_->live_lists, live_items_);
    check(list.form == Operand::Form::list);
    for (std::uint32_t count = 0; sound_ && count < list.index; ++count) {
      const Operand& item = live.operands.emplace_back(next(jitcode_->live_lists, live_items_));
      check((item.form == Operand::Form::reg && item.kind < Kind::void_ &&
             item.index < limits::kRegistersPerKind) ||
            (item.form == Operand::Form::label && item.index < listing_.labels.size()) ||
            (item.form == Operand::Form::constant && item.index < tables_->constants.size()));
    }
  }

  void add(Instruction& instruction, Operand::Form form, Kind kind, std::uint32_t index) {
    const std::vector<std::uint32_t>& columns = jitcode_->columns;
    const std::uint32_t column =
        columns_ < columns.size() ? columns[columns_++] : instruction.location.column;
    instruction.operands.push_back({form, kind, index, column});
  }

  void decode_value(Kind kind, Instruction& instruction) {
    const std::vector<Jitcode::ConstantSite>& sites = jitcode_->constants;
    if (constants_ == sites.size() || sites[constants_].position != at_) {
      add(instruction, Operand::Form::reg, kind, byte());
      return;
    }
    const std::uint32_t constant = sites[constants_++].constant;
    check(byte() == kConstantByte && constant < tables_->constants.size());
    add(instruction, Operand::Form::constant, Kind::void_, constant);
  }

  void decode_operand(Parameter parameter, Instruction& instruction) {
    if (parameter.role == Role::value) {
      decode_value(parameter.kind, instruction);
    } else if (parameter.role == Role::list) {
      const std::uint32_t length = byte();
      add(instruction, Operand::Form::list, parameter.kind, length);
      for (std::uint32_t item = 0; item < length; ++item) decode_value(parameter.kind, instruction);
    } else if (parameter.role == Role::label) {
      const std::uint32_t label = next(jitcode_->label_uses, label_uses_);
      jumps_.emplace_back(label, two_bytes());
      add(instruction, Operand::Form::label, Kind::void_, label);
    } else if (parameter.role == Role::cases) {
      const std::uint32_t index = two_bytes();
      check(index == switches_++ && index < listing_.switches.size());
      add(instruction, Operand::Form::cases, Kind::void_, index);
    } else {
      check(two_bytes() == descrs_);
      const std::uint32_t descr = next(jitcode_->descrs, descrs_);
      check(descr < tables_->descrs.size());
      add(instruction, Operand::Form::descr, Kind::void_, descr);
    }
  }

  // Each jump's bytes must lead to the instruction that its label names.
  void check_labels() {
    const std::vector<Label>& labels = listing_.labels;
    const std::size_t count = listing_.instructions.size();
    for (const Label& label : labels) check(label.target <= count);
    for (const auto& [label, offset] : jumps_) {
      check(sound_ && label < labels.size() &&
            static_cast<std::uint16_t>(listing_.offset_of(labels[label].target)) == offset);
    }
    check(switches_ == listing_.switches.size());
    for (const std::vector<Case>& cases : listing_.switches) {
      for (const Case& item : cases) check(item.label < labels.size());
    }
    check(std::ranges::is_sorted(listing_.marks, {}, &Mark::before));
    for (const Mark& mark : listing_.marks) {
      check(mark.label == kNone
                ? mark.before <= count
                : mark.label < labels.size() && labels[mark.label].target == mark.before);
    }
  }

  const ModuleTables* tables_;
  const Jitcode* jitcode_;
  Listing listing_;
  bool sound_ = true;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> jumps_;  // label, and offset in the bytes

  // How much of the code and of each table has been used.
  std::size_t at_ = 0;
  std::size_t constants_ = 0;
  std::size_t descrs_ = 0;
  std::size_t switches_ = 0;
  std::size_t label_uses_ = 0;
  std::size_t lives_ = 0;
  std::size_t live_items_ = 0;
  std::size_t columns_ = 0;
};

}  // namespace

std::optional<Listing> try_decode(const ModuleTables& tables, const Jitcode& jitcode) {
  return Decoder(tables, jitcode).decode();
}

Listing decode(const ModuleTables& tables, const Jitcode& jitcode) {
  std::optional<Listing> listing = try_decode(tables, jitcode);
  if (!listing) std::abort();
  return *std::move(listing);
}

}  // namespace jitcode
