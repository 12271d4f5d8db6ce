// Compares an export's runs with RPython's llinterpreter on the graphs that it was made from.
#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <jitcode/runtime/inspect.hpp>
#include <jitcode/tools/bridge/oracle.hpp>
#include <jitcode/tools/report.hpp>

namespace jitcode::bridge {
namespace {

std::string format_bytes(std::string_view bytes) {
  std::u32string text;
  for (const char byte : bytes) text += static_cast<unsigned char>(byte);
  return format_string(text, false);
}

Json argument_data(const Literal& argument) {
  switch (argument.form) {
    case Literal::Form::integer: return {{"int", argument.integer}};
    case Literal::Form::real: return {{"float", std::bit_cast<Int>(argument.real)}};
    case Literal::Form::unicode:
      return {{"unicode", std::vector<std::uint32_t>(argument.text.begin(), argument.text.end())}};
    case Literal::Form::bytes: {
      std::string bytes;
      for (const char32_t code : argument.text) bytes += static_cast<char>(code);
      return {{"string", from_bytes(bytes)}};
    }
    default: return Json::object();
  }
}

// Walks our result and the llinterpreter's description of its own, depth first.
class StructureCheck {
 public:
  explicit StructureCheck(const Cpu& cpu) : cpu_(&cpu) {}

  std::optional<Difference> compare(Value ours, const Json& theirs) {
    pending_.push_back({"the result", ours, &theirs});
    while (!pending_.empty()) {
      const Pair pair = std::move(pending_.back());
      pending_.pop_back();
      if (pair.theirs->contains("any")) continue;
      const std::string our_text = describe(pair.ours);
      const std::string their_text = describe(*pair.theirs);
      if (our_text != their_text) return Difference{pair.path, our_text, their_text};
      if (pair.theirs->contains("type")) descend(pair);
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t kLongestPath = 120;

  struct Pair {
    std::string path;
    Value ours;
    const Json* theirs;
  };

  static std::string describe_object(std::string_view type, std::optional<std::size_t> length) {
    return length ? fmt::format("an array of {}", *length) : fmt::format("a `{}`", type);
  }

  static std::string describe_shared(std::size_t number) {
    return fmt::format("the same object as number {}", number);
  }

  [[nodiscard]] std::string describe(Value value) const {
    if (value.kind != Kind::ref || !value.as<Ref>().is_object()) return format_value(*cpu_, value);
    const Ref object = value.as<Ref>();
    const Type& type = cpu_->type_of(object);
    if (type.id() == kStringType || type.id() == kUnicodeType)
      return format_string(text_of(*cpu_, object), type.id() == kUnicodeType);
    if (const auto seen = numbers_.find(value.bits); seen != numbers_.end())
      return describe_shared(seen->second);
    return describe_object(
        type.name, type.is_array() ? std::optional(to_word(type.length_of(object))) : std::nullopt);
  }

  static std::string describe(const Json& value) {
    if (value.is_null()) return "void";
    if (value.contains("int")) return value["int"].dump();
    if (value.contains("null")) return "null";
    if (value.contains("seen")) return describe_shared(value["seen"]);
    if (value.contains("string")) return format_bytes(to_bytes(value["string"]));
    if (value.contains("unicode")) {
      const std::vector<std::uint32_t> codes = value["unicode"];
      return format_string(std::u32string(codes.begin(), codes.end()), true);
    }
    if (value.contains("float")) {
      const std::string bits = value["float"];
      return bits == "nan" ? bits : format_float(from_word<Float>(std::stoull(bits, nullptr, 16)));
    }
    return describe_object(to_bytes(value.at("type")), value.contains("items")
                                                           ? std::optional(value["items"].size())
                                                           : std::nullopt);
  }

  void descend(const Pair& pair) {
    numbers_.emplace(pair.ours.bits, numbers_.size());
    const std::string path = pair.path.size() > kLongestPath
                                 ? "..." + pair.path.substr(pair.path.size() - kLongestPath)
                                 : pair.path;
    const std::ptrdiff_t siblings = std::ssize(pending_);
    if (const std::optional<Record> record = Record::of(*cpu_, pair.ours)) {
      add_fields(path, *record, *pair.theirs);
    } else {
      const Ref array = pair.ours.as<Ref>();
      Int index = 0;
      for (const Json& item : pair.theirs->at("items")) {
        const std::string item_path = fmt::format("{}[{}]", path, index);
        if (cpu_->type_of(array).has_scalar_items()) {
          pending_.push_back({item_path, item_of(*cpu_, array, index), &item});
        } else if (item.contains("fields")) {
          add_fields(item_path, Record::of_item(*cpu_, array, index), item);
        }
        ++index;
      }
    }
    std::reverse(pending_.begin() + siblings, pending_.end());
  }

  // A field that we lack is void, and so differs.
  void add_fields(const std::string& path, const Record& record, const Json& theirs) {
    for (const auto& field : theirs.at("fields").items()) {
      pending_.push_back(
          {path + "." + field.key(), record.member(field.key()).value_or(Value{}), &field.value()});
    }
  }

  const Cpu* cpu_;
  std::vector<Pair> pending_;
  absl::flat_hash_map<Word, std::size_t> numbers_;
};

std::optional<Difference> find_difference(const Cpu& cpu, const Outcome& outcome,
                                          const std::string& output, const Json& answer) {
  const bool they_raised = answer.at("outcome") == "raised";
  const std::string theirs = they_raised ? "raises " + to_bytes(answer.at("exception")) : "returns";
  std::string ours = "returns";
  if (outcome.status == Outcome::Status::raised)
    ours = "raises " + cpu.type_of(outcome.value.as<Ref>()).name;
  if (outcome.status == Outcome::Status::stopped) ours = summarize(cpu, outcome);
  if (ours != theirs) return Difference{"the outcome", ours, theirs};

  if (const std::string their_output = to_bytes(answer.at("output")); output != their_output)
    return Difference{"the output", format_bytes(output), format_bytes(their_output)};
  return they_raised ? std::nullopt
                     : StructureCheck(cpu).compare(outcome.value, answer.at("result"));
}

class LLInterpreterOracle final : public Oracle {
 public:
  LLInterpreterOracle(Python& python, const std::shared_ptr<const Program>& program,
                      const OracleOptions& options)
      : Oracle(program, options), python_(&python) {
    for (Engine& engine : engines)
      engine.machine.cpu().output = [this](std::string_view text) { output_ += text; };
  }

  Comparison compare(const Input& input) override {
    Json answer;
    std::string summary;
    for (Engine& engine : engines) {
      const Cpu& cpu = engine.machine.cpu();
      output_.clear();
      engine.machine.reset();
      const Outcome outcome = engine.machine.call_test(input.call);
      if (outcome.status == Outcome::Status::stopped &&
          (answer.is_null() || is_limit(outcome.fault.trap)))
        return explain_stop(cpu, outcome);

      if (answer.is_null()) answer = ask(cpu.program.bytecode.declarations.tests[input.call].call);
      if (answer.contains("cause")) {
        return {answer.at("outcome") == "undefined" ? Verdict::undefined : Verdict::left_out,
                "the llinterpreter has no answer: " + to_bytes(answer["cause"])};
      }
      if (const std::optional<Difference> found = find_difference(cpu, outcome, output_, answer))
        return mismatch(engine, found->subject, found->ours, found->theirs);
      summary = summarize(cpu, outcome);
    }
    return {Verdict::agreed, summary};
  }

 private:
  Json ask(const CallDecl& call) {
    Json arguments = Json::array();
    for (const Literal& argument : *call.arguments) arguments.push_back(argument_data(argument));
    return python_->ask({{"command", "run_program"}, {"arguments", std::move(arguments)}});
  }

  Python* python_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Oracle> make_llinterpreter_oracle(Python& python,
                                                  const std::shared_ptr<const Program>& program,
                                                  const OracleOptions& options) {
  return std::make_unique<LLInterpreterOracle>(python, program, options);
}

}  // namespace jitcode::bridge
