// Each instruction against its row of the op table, and the whole against RPython's encoding.
#include <algorithm>
#include <bit>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/ir/limits.hpp>
#include <jitcode/ir/spelling.hpp>
#include <jitcode/ir/verifier.hpp>

namespace jitcode {
namespace {

bool constant_fits(const Literal& constant, Kind kind) {
  switch (constant.form) {
    case Literal::Form::real: return kind == Kind::float_;
    case Literal::Form::null:
    case Literal::Form::array: return kind != Kind::float_;
    // Python writes the character ' as "'".
    case Literal::Form::bytes:
    case Literal::Form::unicode:
      return kind == Kind::ref || (kind == Kind::int_ && constant.text.size() == 1);
    case Literal::Form::dead_weakref: return kind == Kind::ref;
    case Literal::Form::name:
    case Literal::Form::unknown: return true;
    default: return kind == Kind::int_;
  }
}

class OperandVerifier {
 public:
  OperandVerifier(const ModuleTables& tables, Listing& listing, Diagnostics& diagnostics)
      : tables_(&tables), listing_(&listing), diagnostics_(&diagnostics) {}

  void verify() {
    const std::size_t errors_before = diagnostics_->error_count();
    for (const Instruction& instruction : listing_->instructions) {
      if (diagnostics_->is_full()) return;
      instruction_ = &instruction;
      if (instruction.op == Op::live) {
        verify_live();
      } else if (verify_parameters()) {
        verify_result();
      }
    }
    if (diagnostics_->error_count() > errors_before) return;
    verify_offsets();
    verify_size();
    for (const Kind kind : {Kind::int_, Kind::float_}) verify_pool(kind);
  }

 private:
  bool fail(std::uint32_t column, std::string message, std::string note) {
    if (instruction_->stated_offset != kNone && instruction_ == &listing_->instructions.back()) {
      note = "the dump ends here, and may have been cut short or wrapped; or else: " + note;
    }
    diagnostics_->error(tables_->sources, instruction_->location.at_column(column),
                        std::move(message), std::move(note));
    return false;
  }

  bool fail_with_usage(std::uint32_t column, std::string message) {
    return fail(column, std::move(message),
                fmt::format("write `{}`", format_usage(instruction_->op)));
  }

  bool mismatch(const Operand& operand, std::string_view wanted) {
    return fail_with_usage(operand.column,
                           fmt::format("{} takes {} here", info(instruction_->op).name, wanted));
  }

  void verify_live() {
    for (const Operand& operand : instruction_->operands) {
      if (operand.form == Operand::Form::label) {
        verify_label(operand.index, operand.column);
      } else if (operand.form == Operand::Form::reg) {
        listing_->banks.include(operand.reg());
      } else if (operand.form != Operand::Form::constant) {
        fail(operand.column, "-live- lists registers", "take this out");
      }
    }
    if (instruction_->result) fail(instruction_->location.column, "-live- has no result", {});
  }

  bool verify_parameters() {
    const OpInfo& op = info(instruction_->op);
    std::span<const Operand> rest(instruction_->operands.data(), instruction_->operands.size());
    for (const Parameter& parameter : op.parameters()) {
      if (rest.empty()) {
        return fail_with_usage(instruction_->location.column,
                               fmt::format("{} lacks {}", op.name, describe(parameter.role)));
      }
      const std::size_t items = rest[0].form == Operand::Form::list ? rest[0].index : 0;
      if (!verify_operand(rest[0], rest.subspan(1, items), parameter)) return false;
      rest = rest.subspan(1 + items);
    }
    return rest.empty() ||
           fail_with_usage(rest[0].column,
                           fmt::format("this operand is one too many for {}", op.name));
  }

  bool verify_operand(const Operand& operand, std::span<const Operand> items, Parameter parameter) {
    switch (parameter.role) {
      case Role::value: return verify_value(operand, parameter.kind);
      case Role::list:
        if (operand.form != Operand::Form::list || operand.kind != parameter.kind) {
          return mismatch(operand, fmt::format("a list of {}s", name_of(parameter.kind)));
        }
        return std::ranges::all_of(
            items, [&](const Operand& item) { return verify_value(item, parameter.kind); });
      case Role::label:
        if (operand.form == Operand::Form::label)
          return verify_label(operand.index, operand.column);
        break;
      case Role::cases:
        if (operand.form == Operand::Form::cases) return verify_cases(operand);
        break;
      default:
        if (operand.form == Operand::Form::descr &&
            tables_->descrs[operand.index].fits(parameter.role)) {
          if (parameter.role == Role::call) compare_call_descr(operand);
          return true;
        }
    }
    return mismatch(operand, describe(parameter.role));
  }

  bool verify_value(const Operand& operand, Kind kind) {
    if (operand.form == Operand::Form::reg && operand.kind == kind) {
      listing_->banks.include(operand.reg());
      return true;
    }
    if (operand.form != Operand::Form::constant) return mismatch(operand, with_article(kind));
    const Literal& constant = tables_->constants[operand.index];
    const bool names_callee =
        constant.form == Literal::Form::bytes &&
        &operand - instruction_->operands.data() == function_operand(instruction_->op);
    if (names_callee || constant_fits(constant, kind)) {
      if (constant.form == Literal::Form::real) {
        numbers_[kind].push_back(std::bit_cast<std::int64_t>(constant.real));
      } else if (constant.form == Literal::Form::integer &&
                 constant.integer != static_cast<std::int8_t>(constant.integer)) {
        numbers_[kind].push_back(constant.integer);
      }
      return true;
    }
    if (constant.form != Literal::Form::integer) return mismatch(operand, with_article(kind));
    // A tagged pointer prints as the odd int in it.
    if (kind == Kind::ref && tables_->constants.text(operand.index).starts_with("<*") &&
        (constant.integer & 1) == 1) {
      return true;
    }
    return fail(
        operand.column,
        fmt::format("{} takes {} here", info(instruction_->op).name, with_article(kind)),
        kind == Kind::ref ? "NULL is $<* None>" : fmt::format("write ${}.0", constant.integer));
  }

  bool verify_label(std::uint32_t index, std::uint32_t column) {
    const Label& label = listing_->labels[index];
    if (label.target != kNone) return true;
    Spelling spelling(label.name);
    for (const Label& other : listing_->labels) {
      if (other.target != kNone) spelling.consider(other.name);
    }
    return fail(column, fmt::format("`{}` has no label `{}`", listing_->name, label.name),
                instruction_->stated_offset != kNone
                    ? "the dump may have been cut short"
                    : spelling.suggestion(fmt::format("add the line `{}:`", label.name)));
  }

  bool verify_cases(const Operand& operand) {
    absl::flat_hash_set<std::int64_t> keys;
    return std::ranges::all_of(listing_->switches[operand.index], [&](const Case& item) {
      if (keys.insert(item.key).second) return verify_label(item.label, operand.column);
      return fail(operand.column, fmt::format("this switch has the key {} twice", item.key),
                  "keep one of them");
    });
  }

  void compare_call_descr(const Operand& operand) {
    const std::optional<Arity>& described = tables_->descrs[operand.index].arguments;
    if (!described || !info(instruction_->op).calls || *described == arguments_of(*instruction_))
      return;
    diagnostics_->warning(tables_->sources, instruction_->location.at_column(operand.column),
                          "this descr describes other arguments than the call passes",
                          "the lists decide; RPython would refuse the call");
  }

  void verify_result() {
    const OpInfo& op = info(instruction_->op);
    const Kind written = instruction_->result ? instruction_->result->kind : Kind::void_;
    if (written != op.result) {
      fail_with_usage(instruction_->location.column,
                      op.result == Kind::void_ ? fmt::format("{} has no result", op.name)
                                               : fmt::format("{} needs {} register for its result",
                                                             op.name, with_article(op.result)));
    } else if (instruction_->result) {
      listing_->banks.include(*instruction_->result);
    }
  }

  // Only the first wrong offset is reported, since an edit shifts all that follow.
  void verify_offsets() {
    std::optional<Mark> wrong;
    const auto check = [&](const Mark& line) {
      if (line.stated_offset == kNone || line.stated_offset == listing_->offset_of(line.before))
        return;
      if (!wrong || line.location.line < wrong->location.line) wrong = line;
    };
    for (const Mark& mark : listing_->marks) check(mark);
    for (std::uint32_t index = 0; index < listing_->instructions.size(); ++index) {
      const Instruction& instruction = listing_->instructions[index];
      check({index, kNone, instruction.stated_offset, instruction.location});
    }
    if (!wrong) return;
    const std::size_t column = tables_->sources.line(wrong->location).find_first_of("0123456789");
    diagnostics_->error(
        tables_->sources, wrong->location.at_column(static_cast<std::uint32_t>(column + 1)),
        fmt::format("the offset column says {}, but this line is at offset {}",
                    wrong->stated_offset, listing_->offset_of(wrong->before)),
        listing_->offset_of(wrong->before) == 0 ? "the dump may have been cut short at its start; "
                                                  "after an edit, delete the offset column"
                                                : "a line above is missing, wrapped or changed; "
                                                  "after an edit, delete the offset column");
  }

  void verify_size() {
    for (std::size_t index = 0; index < listing_->instructions.size(); ++index) {
      if (listing_->offset_of(index + 1) <= limits::kCodeBytes) continue;
      diagnostics_->error(tables_->sources, listing_->instructions[index].location,
                          fmt::format("`{}` passes the limit of {} bytes of code here",
                                      listing_->name, limits::kCodeBytes),
                          "split it");
      return;
    }
  }

  // RPython numbers constants and registers together. Counted here is only what its assembler
  // would certainly count too: distinct numbers that have no one-byte form.
  void verify_pool(Kind kind) {
    const std::vector<std::int64_t>& numbers = numbers_[kind];
    const std::size_t distinct =
        absl::flat_hash_set<std::int64_t>(numbers.begin(), numbers.end()).size();
    const std::size_t registers = listing_->banks.numbered()[kind];
    if (distinct + registers <= limits::kRegistersPerKind) return;
    diagnostics_->error(
        tables_->sources, listing_->location,
        fmt::format("`{}` has {} {} registers and {} constants; the limit is {} together",
                    listing_->name, registers, name_of(kind), distinct, limits::kRegistersPerKind),
        "split it, or use lower registers");
  }

  const ModuleTables* tables_;
  Listing* listing_;
  Diagnostics* diagnostics_;
  const Instruction* instruction_ = nullptr;
  PerKind<std::vector<std::int64_t>> numbers_;
};

}  // namespace

void verify_operands(const ModuleTables& tables, Listing& listing, Diagnostics& diagnostics) {
  OperandVerifier(tables, listing, diagnostics).verify();
}

void verify_listing(const ModuleTables& tables, Listing& listing, Diagnostics& diagnostics) {
  const std::size_t errors_before = diagnostics.error_count();
  verify_operands(tables, listing, diagnostics);
  if (diagnostics.error_count() == errors_before && !diagnostics.is_full()) {
    verify_flow(tables, listing, diagnostics);
  }
}

}  // namespace jitcode
