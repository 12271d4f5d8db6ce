#include <jitcode/tools/scaffold/expectations.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <jitcode/interp/machine.hpp>
#include <jitcode/runtime/pattern.hpp>
#include <jitcode/tools/scaffold/layout.hpp>

namespace jitcode::scaffold {
namespace {

constexpr std::int64_t kFuel = 20'000;
constexpr int kResultDepth = 3;
constexpr int kChangeDepth = 2;
constexpr Int kLongestArray = 24;

// Describes values by patterns, down to some depth.
class Describer {
 public:
  explicit Describer(const Cpu& cpu) : cpu_(&cpu) {}

  [[nodiscard]] Literal describe(Value value, int depth) const {
    if (value.kind == Kind::float_) return number(value.kind, value.bits);
    if (value.kind == Kind::int_) return describe_int(value.as<Int>());
    const Ref ref = value.as<Ref>();
    if (!ref.is_object()) return {ref.is_null() ? Literal::Form::null : Literal::Form::anything};
    const std::string_view name = cpu_->name_of_prebuilt(ref);
    return name.empty() ? contents(ref, depth) : named(std::string(name));
  }

  [[nodiscard]] Literal contents(Ref ref, int depth) const {
    const Type& type = cpu_->type_of(ref);
    if (type.id() == kStringType || type.id() == kUnicodeType) {
      return {.form = type.id() == kStringType ? Literal::Form::bytes : Literal::Form::unicode,
              .text = text_of(*cpu_, ref)};
    }
    if (type.is_array()) return describe_array(ref, type, depth);
    if (type.origin != Type::Origin::declared || type.id() == kWeakrefType)
      return {Literal::Form::anything};
    Literal record = describe_record(*Record::of(*cpu_, Value::of(ref)), depth);
    record.name = type.name;
    return record.items.empty() && type.vtable != 0 ? named(type.name) : record;
  }

 private:
  // An address has no meaning as a number.
  [[nodiscard]] Literal describe_int(Int value) const {
    const Program& program = cpu_->program;
    const Type* const type = program.class_at(value);
    if (type != nullptr && type->origin == Type::Origin::declared) return named(type->name);
    if (const Function* const function = program.function_at(value)) {
      const auto known = program.value_names.find(function->name);
      if (known != program.value_names.end() && known->second.bits == to_word(value))
        return named(function->name);
    }
    const RawAddress address(value);
    const bool is_address = program.function_at(value) != nullptr || cpu_->raw.was_freed(address) ||
                            cpu_->raw.block_of(address) != nullptr;
    return is_address ? Literal{Literal::Form::anything} : number(Kind::int_, to_word(value));
  }

  // A field that is zero may be one that the path has nothing to do with.
  [[nodiscard]] Literal describe_record(const Record& record, int depth) const {
    Literal pattern = {Literal::Form::record};
    for (const Record::Member& member : record.members()) {
      if (depth == 0 || member.value.bits == 0) continue;
      pattern.items.push_back(describe(member.value, depth - 1));
      pattern.items.back().field = member.name;
    }
    return pattern;
  }

  [[nodiscard]] Literal describe_array(Ref array, const Type& type, int depth) const {
    if (type.length_of(array) > kLongestArray || depth < 0) return {Literal::Form::anything};
    Literal pattern = {Literal::Form::array};
    for (Int index = 0; index < type.length_of(array); ++index) {
      pattern.items.push_back(
          type.has_scalar_items()
              ? describe(item_of(*cpu_, array, index), depth > 0 ? depth - 1 : -1)
              : describe_record(Record::of_item(*cpu_, array, index), std::max(depth, 0)));
    }
    return pattern;
  }

  const Cpu* cpu_;
};

class Recorder final : public Observer {
 public:
  Recorder(const std::shared_ptr<const Program>& program, const Code& code)
      : code_(&code), machine_(program, options()), describer_(machine_.cpu()) {}

  std::optional<Expectation> record(std::uint32_t test, const SetUp::Test& set_up) {
    expectation_ = {};
    has_run_.assign(code_->steps().size(), false);
    Cpu& cpu = machine_.cpu();
    cpu.on_stub_call = [&](const Function& function) {
      std::vector<Literal> arguments;
      for (std::size_t at = 0; at < cpu.arguments.arity().total(); ++at)
        arguments.push_back(describer_.describe(cpu.arguments[at], 0));
      expectation_.effects +=
          Directive(".calls " + spell_name(function.name), kIndent).add_arguments(arguments).str();
    };
    machine_.reset();
    const std::vector<std::string> before = describe_state(set_up);
    const Outcome outcome = machine_.call_test(test);
    if (outcome.status == Outcome::Status::stopped && outcome.fault.trap >= Trap::fuel)
      return std::nullopt;
    add_outcome(outcome);
    const std::vector<std::string> after = describe_state(set_up);
    for (std::size_t at = 0; at < after.size() && !expectation_.traps; ++at) {
      if (after[at] != before[at] && !after[at].ends_with("== _\n"))
        expectation_.effects += after[at];
    }
    return std::move(expectation_);
  }

  void on_op(const Cpu& /*cpu*/, const FrameView& frame) override {
    const StepId step = code_->at(frame.position);
    if (frame.depth == 0) last_ = step;
    if (!has_run_[step]) expectation_.steps.push_back(step);
    has_run_[step] = true;
  }

 private:
  MachineOptions options() {
    MachineOptions options;
    options.observer = this;
    options.fuel = kFuel;
    return options;
  }

  void add_outcome(const Outcome& outcome) {
    const Step& last = (*code_)[last_];
    std::string_view exit = "returns";
    if (outcome.status == Outcome::Status::stopped) {
      exit = "traps";
      expectation_.traps = true;
      expectation_.verb = fmt::format(" traps {}", name_of(outcome.fault.trap));
    } else if (outcome.value.kind != Kind::void_) {
      Literal pattern = describer_.describe(outcome.value, kResultDepth);
      const bool raises = outcome.status == Outcome::Status::raised;
      if (raises) exit = last.op == Op::raise ? "raises" : "passes an exception on";
      if (raises || pattern.form != Literal::Form::anything) {
        expectation_.verb = raises ? " raises " : " == ";
        expectation_.pattern = std::move(pattern);
      }
    }
    expectation_.exit = fmt::format("{} at {}", exit, last.position.offset);
  }

  // An `.expect` line for each field of the watched objects, and for each that is an array.
  std::vector<std::string> describe_state(const SetUp::Test& set_up) {
    Cpu& cpu = machine_.cpu();
    std::vector<std::string> lines;
    const auto expect = [&](const std::string& path, const Literal& pattern) {
      lines.push_back((Directive(".expect " + path + " == ", kIndent) << pattern).str());
    };
    for (const std::string& name : set_up.watched) {
      const auto datum = cpu.program.value_names.find(name);
      if (datum == cpu.program.value_names.end()) continue;
      const Value object = {datum->second.kind, cpu.evaluate(datum->second)};
      if (const std::optional<Record> record = Record::of(cpu, object)) {
        for (const Record::Member& member : record->members())
          expect(name + "." + spell_name(member.name),
                 describer_.describe(member.value, kChangeDepth));
      } else if (object.kind == Kind::ref) {
        expect(name, describer_.contents(object.as<Ref>(), kChangeDepth));
      }
    }
    return lines;
  }

  const Code* code_;
  Machine machine_;
  Describer describer_;
  Expectation expectation_;
  std::vector<bool> has_run_;
  StepId last_ = 0;  // in the entry's own frame
};

}  // namespace

std::vector<std::optional<Expectation>> record_expectations(
    const std::shared_ptr<const Program>& program, const Code& code, const SetUp& set_up) {
  Recorder recorder(program, code);
  std::vector<std::optional<Expectation>> expectations;
  expectations.reserve(set_up.tests.size());
  auto test = static_cast<std::uint32_t>(program->tests.size() - set_up.tests.size());
  for (const SetUp::Test& own : set_up.tests) expectations.push_back(recorder.record(test++, own));
  return expectations;
}

}  // namespace jitcode::scaffold
