#include <jitcode/runtime/link/start_linker.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/ir/listing_reader.hpp>
#include <jitcode/ir/liveness.hpp>
#include <jitcode/ir/verifier.hpp>

namespace jitcode {
namespace {

class StartLinker {
 public:
  StartLinker(const Linking& linking, ValueLinker& values, const CallDecl& call)
      : linking_(&linking), values_(&values), call_(&call) {}

  LinkedTest link() {
    const std::size_t errors_before = linking_->diagnostics.error_count();
    LinkedTest linked = {.jitcode = require_jitcode(*linking_, call_->name, call_->location)};
    if (call_->arguments) {
      for (const Literal& argument : *call_->arguments) add(argument);
    }
    if (linked.jitcode == kNone || linking_->diagnostics.error_count() > errors_before)
      return linked;

    const Jitcode& jitcode = linking_->program.bytecode.jitcodes[linked.jitcode];
    if (is_resumed_ || call_->offset) {
      resume(decode(linking_->program.bytecode, jitcode), linked);
    } else {
      check_supplied(jitcode);
    }
    for (const Kind kind : kValueKinds) {
      for (const std::optional<Datum>& datum : registers_[kind])
        linked.arguments.push_back(datum.value_or(Datum{kind}));
    }
    return linked;
  }

 private:
  void set_once(std::optional<Datum>& place, const Literal& argument, Datum datum) const {
    if (std::exchange(place, datum))
      linking_->error(argument.location, "this register is given twice");
  }

  // An argument that names no register fills the one after the last of its kind.
  void add(const Literal& argument) {
    is_resumed_ = is_resumed_ || !argument.field.empty();
    if (argument.field == kPendingException || argument.field == kCaughtException) {
      set_once(argument.field == kPendingException ? pending_ : caught_, argument,
               link_exception(argument));
      return;
    }
    std::optional<Register> named;
    if (Cursor cursor(argument.field, {}); !argument.field.empty()) named = read_register(cursor);
    const Datum datum =
        values_->link(argument, named ? named->kind : Kind::void_, Datum::Form::fresh);
    if (datum.kind == Kind::void_) return;
    std::vector<std::optional<Datum>>& bank = registers_[datum.kind];
    const std::size_t index = named ? named->index : bank.size();
    if (index == limits::kRegistersPerKind) {
      linking_->error(argument.location, fmt::format("there are only {} {} registers to fill",
                                                     index, name_of(datum.kind)));
      return;
    }
    bank.resize(std::max(bank.size(), index + 1));
    set_once(bank[index], argument, datum);
  }

  [[nodiscard]] Datum link_exception(const Literal& argument) const {
    const Program& program = linking_->program;
    const Datum datum = values_->link(argument, Kind::ref, Datum::Form::fresh);
    const std::vector<ObjectImage>& images =
        datum.form == Datum::Form::fresh ? program.fresh : program.prebuilt;
    if (datum.form == Datum::Form::word || program.types[images[datum.bits].type].vtable == 0) {
      linking_->error(argument.location, "an exception is an instance of a class",
                      "write SomeClass {}");
    }
    return datum;
  }

  void check_supplied(const Jitcode& jitcode) const {
    constexpr PerKind<std::string_view> kExamples = {{"5", "null or \"text\"", "2.5"}};
    Arity supplied;
    for (const Kind kind : kValueKinds)
      supplied[kind] = static_cast<std::uint16_t>(registers_[kind].size());
    for (const Kind kind : kValueKinds) {
      const std::uint16_t needed = jitcode.signature.needs[kind];
      if (supplied[kind] >= needed) continue;
      const Bytecode& bytecode = linking_->program.bytecode;
      const Register reg = {kind, static_cast<std::uint16_t>(needed - 1)};
      const Listing listing = decode(bytecode, jitcode);
      const Location call = call_->location;
      linking_->error(
          location_of(first_unset_read(listing, reg), reg),
          explain_misfit(jitcode, supplied, Kind::void_),
          fmt::format("set it first, or pass {} {}{}, such as {}{}", needed, name_of(kind),
                      needed == 1 ? "" : "s", kExamples[kind],
                      call.line == 0 ? ""
                                     : fmt::format(", at {}:{}", bytecode.sources[call.file].name,
                                                   call.line)));
      return;
    }
  }

  // As in the blackhole interpreter, a pending exception is caught only if the op to start at is
  // a catch_exception, -live- aside.
  void resume(const Listing& listing, LinkedTest& linked) {
    const std::uint32_t offset = call_->offset.value_or(0);
    const std::vector<Instruction>& instructions = listing.instructions;
    auto start = std::ranges::find(instructions, offset, &Instruction::offset);
    if (start == instructions.end()) {
      linking_->error(call_->location,
                      fmt::format("`{}` has no op at offset {}", listing.name, offset),
                      "`jitcode dis` shows the offsets");
      return;
    }
    while (start->op == Op::live && std::next(start) != instructions.end()) ++start;
    auto index = static_cast<std::uint32_t>(start - instructions.begin());
    if (pending_) {
      caught_ = pending_;
      linked.is_uncaught = start->op != Op::catch_exception;
      if (!linked.is_uncaught) index = listing.target_of(start->operands[0]);
    }
    if (!linked.is_uncaught) check_live(listing, index);
    linked.start = listing.offset_of(index);
    registers_[Kind::ref].resize(listing.banks.numbered()[Kind::ref]);
    registers_[Kind::ref].push_back(caught_);
  }

  void check_live(const Listing& listing, std::uint32_t index) const {
    const FlowGraph graph = flow_graph(listing);
    if (last_before_end(graph, index)) {
      linking_->error(call_->location,
                      fmt::format("from there, the run falls off the end of `{}`", listing.name));
      return;
    }
    const Liveness liveness(graph);
    std::string missing;
    liveness.for_each_live(index, [&](std::uint32_t position) {
      const Register reg = listing.banks.at(position);
      const std::vector<std::optional<Datum>>& bank = registers_[reg.kind];
      if (reg.index == Register::kTemporary) {
        linking_->error(call_->location, "a run cannot start between a push and its pop");
      } else if (reg == kExceptionRegister ? !caught_ && !liveness.is_live(0, position)
                                           : reg.index >= bank.size() || !bank[reg.index]) {
        missing +=
            (missing.empty() ? "" : ", ") +
            (reg == kExceptionRegister ? std::string(kCaughtException) : format_register(reg));
      }
    });
    if (missing.empty()) return;
    linking_->error(
        call_->location.line == 0 ? listing.instructions[index].location : call_->location,
        fmt::format("at offset {}, these are live and were not given: {}", listing.offset_of(index),
                    missing),
        fmt::format("give each as an argument, such as {}=VALUE",
                    missing.substr(0, missing.find(','))));
  }

  const Linking* linking_;
  ValueLinker* values_;
  const CallDecl* call_;
  PerKind<std::vector<std::optional<Datum>>> registers_;
  std::optional<Datum> pending_;
  std::optional<Datum> caught_;
  bool is_resumed_ = false;
};

}  // namespace

LinkedTest link_start(const Linking& linking, ValueLinker& values, const CallDecl& call) {
  return StartLinker(linking, values, call).link();
}

}  // namespace jitcode
