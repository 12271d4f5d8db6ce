// Compares a module's runs with those of a port. We run first. The port may then ask about any op
// in place of running it, and is told what that op did here, if it got there with the same values.
#include <algorithm>
#include <bitset>
#include <cmath>

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <jitcode/runtime/pattern.hpp>
#include <jitcode/tools/bridge/oracle.hpp>
#include <jitcode/tools/bridge/transcript.hpp>
#include <jitcode/tools/report.hpp>

namespace jitcode::bridge {
namespace {

using Entry = Transcript::Entry;

// `true` is an object that the port has no number for.
bool is_same(Kind kind, Int ours, const Json& theirs) {
  if (kind == Kind::void_) return theirs.is_null();
  if (theirs == true) return kind == Kind::ref && ours != 0;
  if (!theirs.is_number_integer()) return false;
  const auto is_nan = [](Int bits) { return std::isnan(std::bit_cast<Float>(bits)); };
  const bool is_signed = !theirs.is_number_unsigned() || std::in_range<Int>(theirs.get<Word>());
  return is_signed && (theirs.get<Int>() == ours ||
                       (kind == Kind::float_ && is_nan(ours) && is_nan(theirs.get<Int>())));
}

// One run of the port, held to our transcript of it.
class Interview {
 public:
  Interview(const Program& program, const Transcript& transcript)
      : program_(&program), entries_(transcript.entries()) {}

  // Throws Difference.
  Json answer(const Json& question) {
    const std::uint32_t jitcode = question.at("jitcode");
    const std::uint32_t position = question.at("asks");
    const auto found =
        std::find_if(entries_.begin() + static_cast<std::ptrdiff_t>(next_), entries_.end(),
                     [&](const Entry& entry) {
                       return entry.position.jitcode == jitcode && entry.op->position == position;
                     });
    if (found == entries_.end()) {
      throw Difference{"the path", "does not get there, or not again",
                       fmt::format("asks about position {} of jitcode {}", position, jitcode)};
    }
    pass_over(static_cast<std::size_t>(found - entries_.begin()));
    next_ = found->end;
    if (!info(found->op->op).calls) is_asked_[static_cast<std::size_t>(found->op->op)] = true;
    check_values(*found, question.at("values"));

    if (found->exception != 0) return {{"raises", found->exception}};
    Json reply = Json::object();
    if (found->result) reply["result"] = *found->result;
    if (found->next != kNone) reply["next"] = found->next;
    return reply;
  }

  // An op that it leaves to us at times, it leaves to us always; so if it did not ask, it did not
  // get there.
  void check_that_none_was_left_out() {
    pass_over(entries_.size());
    for (const Entry* const entry : passed_) {
      if (is_asked_[static_cast<std::size_t>(entry->op->op)])
        throw Difference{"the path", "runs " + describe(*entry), "does not ask about that"};
    }
  }

 private:
  void pass_over(std::size_t end) {
    for (; next_ < end; ++next_) passed_.push_back(&entries_[next_]);
  }

  void check_values(const Entry& entry, const Json& theirs) const {
    bool are_same = theirs.is_array() && theirs.size() == entry.values.size();
    for (std::size_t at = 0; are_same && at < entry.values.size(); ++at)
      are_same = is_same(entry.op->values[at].kind, entry.values[at], theirs[at]);
    if (!are_same)
      throw Difference{"what " + describe(entry) + " is given", Json(entry.values).dump(),
                       theirs.dump()};
  }

  [[nodiscard]] std::string describe(const Entry& entry) const {
    return fmt::format("the {} at {}@{}", info(entry.op->op).name,
                       program_->bytecode.jitcodes[entry.position.jitcode].name,
                       entry.position.offset);
  }

  const Program* program_;
  std::span<const Entry> entries_;
  std::size_t next_ = 0;
  std::vector<const Entry*> passed_;
  std::bitset<kOpCount> is_asked_;
};

// For a module that cannot be encoded.
class NoOracle final : public Oracle {
 public:
  NoOracle(const std::shared_ptr<const Program>& program, std::string cause)
      : Oracle(program, {.engines = {}}), cause_(std::move(cause)) {}

  Comparison compare(const Input& /*input*/) override { return {Verdict::left_out, cause_}; }

 private:
  std::string cause_;
};

class PortOracle final : public Oracle {
 public:
  PortOracle(Port& port, const std::shared_ptr<const Program>& program,
             const MachineOptions& options)
      : Oracle(program, {.engines = {}}, {"here:", "port:"}),
        port_(&port),
        program_(program),
        encoding_(*program),
        transcript_(encoding_),
        machine_(program, options.observed_by(transcript_)) {
    port.has_module = false;
  }

  Comparison compare(const Input& input) override {
    const LinkedTest& call = program_->tests[input.call];
    if (call.start) return {Verdict::left_out, "a port cannot start in the middle"};
    Json request = {
        {"jitcode", call.jitcode},
        {"call", format_pattern(program_->bytecode.declarations.tests[input.call].call)}};
    const Outcome outcome = run(input, request);
    if (outcome.status == Outcome::Status::stopped) return explain_stop(machine_.cpu(), outcome);
    if (!transcript_.is_whole()) return {Verdict::left_out, "the run is too long to keep"};

    try {
      return interview(std::move(request), outcome);
    } catch (const Port::Silence& silence) {
      return {Verdict::differed, "the port " + silence.cause};
    } catch (const Difference& found) {
      if (std::ranges::any_of(transcript_.entries(), meets_two_nans))
        return {Verdict::undefined, "it may depend on which of two NaNs a sum or product gives"};
      return {Verdict::differed, found.subject + " differs",
              side_by_side(found.ours, found.theirs)};
    }
  }

 private:
  static bool meets_two_nans(const Entry& entry) {
    return entry.values.size() == 2 &&
           is_left_to_chance(entry.op->op, to_word(entry.values[0]), to_word(entry.values[1]));
  }

  // Adds the arguments to the request.
  Outcome run(const Input& input, Json& request) {
    machine_.reset();
    transcript_.start(machine_.cpu());
    for (const Kind kind : kValueKinds)
      request[std::string("args_") + letter_of(kind)] = Json::array();
    std::vector<Value> arguments;
    for (const Datum& datum : program_->tests[input.call].arguments) {
      arguments.push_back({datum.kind, machine_.cpu().evaluate(datum)});
      request[std::string("args_") + letter_of(datum.kind)].push_back(
          transcript_.number_of(arguments.back()));
    }
    Outcome outcome = machine_.call(program_->tests[input.call], arguments, input.givens);
    transcript_.finish(outcome.status == Outcome::Status::raised ? outcome.value.as<Ref>() : Ref());
    return outcome;
  }

  Comparison interview(Json request, const Outcome& outcome) {
    if (!std::exchange(port_->has_module, true)) request["module"] = encoding_.data();
    Interview interview(*program_, transcript_);
    absl::Cleanup abandon = [&] { port_->restart(); };
    Json reply = port_->ask(request);
    try {
      while (reply.contains("asks")) reply = port_->ask(interview.answer(reply));
    } catch (const Json::exception&) {
      port_->reject(reply.dump());
    }
    if (!reply.contains("returns") && !reply.contains("raises") && !reply.contains("skips"))
      port_->reject(reply.dump());
    std::move(abandon).Cancel();
    if (reply.contains("skips"))
      return {Verdict::left_out, "the port skips it: " + reply["skips"].dump()};

    interview.check_that_none_was_left_out();
    const char* const ending = outcome.status == Outcome::Status::raised ? "raises" : "returns";
    const Int value = transcript_.number_of(outcome.value);
    if (!reply.contains(ending) || !is_same(outcome.value.kind, value, reply[ending])) {
      const Json ours = {{ending, outcome.value.kind == Kind::void_ ? Json() : Json(value)}};
      throw Difference{"the outcome", ours.dump(), reply.dump()};
    }
    return {Verdict::agreed, summarize(machine_.cpu(), outcome)};
  }

  Port* port_;
  std::shared_ptr<const Program> program_;
  RPythonEncoding encoding_;
  Transcript transcript_;
  Machine machine_;
};

}  // namespace

std::unique_ptr<Oracle> make_port_oracle(Port& port, const std::shared_ptr<const Program>& program,
                                         const OracleOptions& options) {
  try {
    return std::make_unique<PortOracle>(port, program, options.machine);
  } catch (const NoRoom& no_room) {
    return std::make_unique<NoOracle>(program, no_room.cause);
  }
}

}  // namespace jitcode::bridge
