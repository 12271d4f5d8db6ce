// Listings to bytes, in the encoding that bytecode.hpp describes.
#include <jitcode/ir/bytecode.hpp>

namespace jitcode {
namespace {

class Assembler {
 public:
  explicit Assembler(Listing& listing) : listing_(&listing) {}

  Jitcode assemble() && {
    jitcode_.code.reserve(listing_->offset_of(listing_->instructions.size()));
    jitcode_.lines.reserve(listing_->instructions.size());
    for (const Instruction& instruction : listing_->instructions) {
      const bool is_live = instruction.op == Op::live;
      jitcode_.lines.push_back({instruction.location.line, instruction.location.column,
                                is_live && listing_->live_size == 0, instruction.shows_targets});
      if (is_live) {
        emit_live(instruction);
      } else {
        emit_op(instruction);
      }
    }
    static_cast<JitcodeHead&>(jitcode_) = std::move(*listing_);
    return std::move(jitcode_);
  }

 private:
  void emit(std::size_t byte) { jitcode_.code.push_back(static_cast<std::uint8_t>(byte)); }

  void emit_two(std::size_t value) {
    emit(value);
    emit(value >> 8);
  }

  void emit_live(const Instruction& live) {
    if (listing_->live_size > 0) {
      emit(static_cast<std::size_t>(Op::live));
      emit_two(live_count_++);
    }
    std::vector<Operand>& lists = jitcode_.live_lists;
    lists.push_back(
        {Operand::Form::list, Kind::void_, static_cast<std::uint32_t>(live.operands.size()), 0});
    lists.insert(lists.end(), live.operands.begin(), live.operands.end());
  }

  void emit_op(const Instruction& instruction) {
    emit(static_cast<std::size_t>(instruction.op));
    for (const Operand& operand : instruction.operands) {
      jitcode_.columns.push_back(operand.column);
      switch (operand.form) {
        case Operand::Form::reg:
        case Operand::Form::list: emit(operand.index); break;
        case Operand::Form::constant:
          jitcode_.constants.push_back(
              {static_cast<std::uint32_t>(jitcode_.code.size()), operand.index});
          emit(kConstantByte);
          break;
        case Operand::Form::descr:
          emit_two(jitcode_.descrs.size());
          jitcode_.descrs.push_back(operand.index);
          break;
        case Operand::Form::label:
          emit_two(listing_->offset_of(listing_->target_of(operand)));
          jitcode_.label_uses.push_back(operand.index);
          break;
        case Operand::Form::cases: emit_two(operand.index); break;
      }
    }
    if (instruction.result) emit(instruction.result->index);
  }

  Listing* listing_;
  Jitcode jitcode_;
  std::size_t live_count_ = 0;
};

}  // namespace

Bytecode assemble(Module module) {
  std::vector<Jitcode> jitcodes;
  jitcodes.reserve(module.listings.size());
  for (Listing& listing : module.listings) jitcodes.push_back(Assembler(listing).assemble());
  return {std::move(static_cast<ModuleTables&>(module)), std::move(jitcodes)};
}

}  // namespace jitcode
