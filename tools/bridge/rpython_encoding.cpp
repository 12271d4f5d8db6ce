#include <jitcode/tools/bridge/rpython_encoding.hpp>

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/ir/limits.hpp>
#include <jitcode/tools/bridge/module_data.hpp>

namespace jitcode::bridge {
namespace {

constexpr std::size_t kOneByte = 256;
constexpr std::size_t kTwoBytes = 65'536;

// Whether a constant of one byte stands in the code itself.
bool has_short_form(const OpInfo& op) {
  constexpr auto kNames = std::to_array<std::string_view>({"copystrcontent",
                                                           "getarrayitem_gc_i",
                                                           "getarrayitem_gc_r",
                                                           "int_add",
                                                           "int_and",
                                                           "int_copy",
                                                           "int_eq",
                                                           "int_ge",
                                                           "int_gt",
                                                           "int_le",
                                                           "int_lt",
                                                           "int_ne",
                                                           "int_return",
                                                           "int_sub",
                                                           "goto_if_not_int_eq",
                                                           "goto_if_not_int_ge",
                                                           "goto_if_not_int_gt",
                                                           "goto_if_not_int_le",
                                                           "goto_if_not_int_lt",
                                                           "goto_if_not_int_ne",
                                                           "jit_merge_point",
                                                           "new_array",
                                                           "new_array_clear",
                                                           "newstr",
                                                           "setarrayitem_gc_i",
                                                           "setarrayitem_gc_r",
                                                           "setfield_gc_i",
                                                           "strgetitem",
                                                           "strsetitem"});
  return std::ranges::count(kNames, op.name) > 0;
}

template <class Item>
std::size_t find_or_add(std::vector<Item>& items, const Item& item) {
  const auto index = static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
  if (index == items.size()) items.push_back(item);
  return index;
}

}  // namespace

class RPythonEncoding::Assembler {
 public:
  Assembler(RPythonEncoding& encoding, std::uint32_t jitcode)
      : encoding_(&encoding),
        program_(encoding.program_),
        jitcode_(jitcode),
        listing_(decode(program_->bytecode, program_->bytecode.jitcodes[jitcode])),
        placed_(listing_) {
    placed_.live_size = 3;
    lay_out(placed_);
  }

  Code assemble() && {
    code_.registers = listing_.banks.numbered();
    for (const Instruction& instruction : listing_.instructions) add(instruction);
    require(code_.bytes.size() <= kTwoBytes, "bytes");
    for (const Kind kind : kValueKinds) {
      require(code_.registers[kind] + code_.constants[kind].size() <= limits::kRegistersPerKind,
              "registers and constants");
    }
    return std::move(code_);
  }

 private:
  void require(bool fits, std::string_view what) const {
    if (!fits) throw NoRoom{fmt::format("`{}` has too many {} for RPython", listing_.name, what)};
  }

  void add_byte(std::size_t value) { code_.bytes.push_back(static_cast<std::byte>(value)); }
  void add_two_bytes(std::size_t value) {
    add_byte(value);
    add_byte(value >> 8);
  }

  void add(const Instruction& instruction) {
    const OpInfo& op = info(instruction.op);
    op_ = {instruction.op, static_cast<std::uint32_t>(code_.bytes.size())};
    std::string key = std::string(instruction.op == Op::live ? "live" : op.name) + '/';
    add_byte(0);
    const Operand* next = instruction.operands.data();
    for (const Parameter& parameter : op.parameters())
      key += add_operand(next, parameter, has_short_form(op));
    if (instruction.result) {
      key += {'>', letter_of(op.result)};
      add_byte(instruction.result->index);
      op_.result = listing_.banks.position(*instruction.result);
    }
    code_.bytes[op_.position] = static_cast<std::byte>(find_or_add(encoding_->insns_, key));
    require(encoding_->insns_.size() <= kOneByte, "kinds of op");
    if (instruction.op == Op::live) {
      add_two_bytes(0);
    } else {
      encoding_->ops_[{jitcode_, instruction.offset}] = std::move(op_);
    }
  }

  // Gives its letter in the key of the op.
  char add_operand(const Operand*& next, Parameter parameter, bool may_be_short) {
    const Operand& operand = *next++;
    switch (operand.form) {
      case Operand::Form::reg:
        op_.values.push_back({parameter.kind, listing_.banks.position(operand.reg())});
        add_byte(operand.index);
        return letter_of(parameter.kind);
      case Operand::Form::constant: return add_constant(parameter.kind, may_be_short);
      case Operand::Form::label:
        add_two_bytes(placed_.offset_of(listing_.target_of(operand)));
        return 'L';
      case Operand::Form::list:
        add_byte(operand.index);
        for (std::uint32_t item = 0; item < operand.index; ++item)
          add_operand(next, {Role::value, parameter.kind}, false);
        return absl::ascii_toupper(static_cast<unsigned char>(letter_of(parameter.kind)));
      default:
        add_two_bytes(operand.form == Operand::Form::cases ? add_cases(operand)
                                                           : add_descr(operand));
        require(encoding_->descrs_.size() <= kTwoBytes, "descrs");
        return 'd';
    }
  }

  // We stop at an op that reads an unknown number, so only a hint gets the zero that stands for it.
  [[nodiscard]] Int value_of(const Datum& datum) const {
    if (datum.form == Datum::Form::prebuilt) return number_of_object(datum.bits);
    if (datum.form != Datum::Form::word) return 0;
    return datum.kind == Kind::ref ? encoding_->number_of_non_object(from_word<Ref>(datum.bits))
                                   : from_word<Int>(datum.bits);
  }

  char add_constant(Kind kind, bool may_be_short) {
    const Int value = value_of(program_->jitcodes[jitcode_].constants[constants_++]);
    op_.values.push_back({kind, kNone, value});
    if (may_be_short && kind == Kind::int_ && std::in_range<std::int8_t>(value)) {
      add_byte(to_word(value));
      return 'c';
    }
    add_byte(kOneByte - 1 - find_or_add(code_.constants[kind], value));
    require(code_.constants[kind].size() <= kOneByte, "constants");
    return letter_of(kind);
  }

  std::size_t add_cases(const Operand& operand) {
    EncodedDescr& descr = encoding_->descrs_.emplace_back(EncodedDescr{"<SwitchDictDescr>"});
    for (const Case& item : listing_.switches[operand.index])
      descr.cases.emplace_back(item.key, placed_.offset_of(listing_.labels[item.label].target));
    return encoding_->descrs_.size() - 1;
  }

  std::size_t add_descr(const Operand& operand) {
    const auto* const callee =
        std::get_if<JitCodeDescr>(&program_->jitcodes[jitcode_].descrs[descrs_++]);
    const Function* const function =
        callee != nullptr ? program_->function_at(callee->function) : nullptr;
    const std::uint32_t jitcode =
        function != nullptr && function->stub == kNone ? function->jitcode : kNone;
    const auto [entry, is_new] =
        encoding_->descr_numbers_.try_emplace({operand.index, jitcode}, encoding_->descrs_.size());
    if (is_new)
      encoding_->descrs_.push_back({program_->bytecode.descrs.text(operand.index), jitcode});
    return entry->second;
  }

  RPythonEncoding* encoding_;
  const Program* program_;
  std::uint32_t jitcode_;
  Listing listing_;
  Listing placed_;  // with the offsets of RPython's code
  Code code_;
  EncodedOp op_;
  std::size_t constants_ = 0;
  std::size_t descrs_ = 0;
};

RPythonEncoding::RPythonEncoding(const Program& program) : program_(&program) {
  for (std::uint32_t jitcode = 0; jitcode < program.jitcodes.size(); ++jitcode)
    jitcodes_.push_back(Assembler(*this, jitcode).assemble());
}

Int RPythonEncoding::number_of_non_object(Ref ref) const {
  if (ref.is_unknown()) return number_of_object(program_->prebuilt.size() + ref.unknown_number());
  return ref.is_null() ? 0 : ref.tagged_value();
}

std::size_t RPythonEncoding::first_new_object() const {
  return program_->prebuilt.size() + program_->unknowns.size();
}

Json RPythonEncoding::data() const {
  Json module = {{"text", disassemble(program_->bytecode)},
                 {"insns", Json::object()},
                 {"descrs", Json::array()},
                 {"jitcodes", Json::array()}};
  for (std::size_t opcode = 0; opcode < insns_.size(); ++opcode)
    module["insns"][insns_[opcode]] = opcode;
  for (const EncodedDescr& descr : descrs_) {
    Json& entry = module["descrs"].emplace_back(Json{{"text", descr.text}});
    if (descr.jitcode != kNone) entry["jitcode"] = descr.jitcode;
    if (descr.text == "<SwitchDictDescr>") entry["cases"] = descr.cases;
  }
  for (std::size_t number = 0; number < jitcodes_.size(); ++number) {
    const Code& code = jitcodes_[number];
    Json& entry = module["jitcodes"].emplace_back(
        Json{{"name", program_->bytecode.jitcodes[number].name}, {"code", to_hex(code.bytes)}});
    for (const Kind kind : kValueKinds) {
      entry[std::string("constants_") + letter_of(kind)] = code.constants[kind];
      entry[std::string("num_regs_") + letter_of(kind)] = code.registers[kind];
    }
  }
  return module;
}

}  // namespace jitcode::bridge
