// `jitcode fuzz`
#include <thread>

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/input.hpp>
#include <jitcode/cli/interrupt.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/cli/shrinking.hpp>
#include <jitcode/tools/fuzz/campaign.hpp>
#include <jitcode/tools/fuzz/generator.hpp>

namespace jitcode::cli {
namespace {

constexpr std::int64_t kFuelForGenerated = 20'000;

struct FuzzOptions : JudgeOptions {
  std::uint64_t seed = 0;
  std::optional<std::uint64_t> count;
  std::uint64_t most_findings = 3;
  std::filesystem::path folder = ".";
  std::filesystem::path replayed;
  std::optional<std::uint64_t> shown;
  bool json = false;
  bool lists_unreached = false;
};

std::string as_comment(const std::string& text) {
  std::string comment;
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty()))
    comment += "# " + std::string(line) + '\n';
  return comment;
}

// Shrinks and saves what a campaign finds.
class Findings {
 public:
  Findings(const FuzzOptions& options, const fuzz::ExamOptions& exam, Progress& progress)
      : options_(&options), judge_(exam.quietly()), progress_(&progress) {}

  void add(std::uint64_t number) {
    const std::filesystem::path path = free_path(number);
    std::string text = fuzz::generate_program(options_->seed, number);
    fuzz::Finding finding =
        judge_.examine(path, text)
            .value_or(
                fuzz::Finding{"", "jitcode crashed, but only after other programs had run\n"});
    Diagnostics diagnostics;
    if (const auto program = fuzz::link_text(path, text, diagnostics);
        program && !finding.cause.empty()) {
      fuzz::Draft draft = fuzz::draft_of(program->bytecode);
      shrink_draft(draft, judge_, *progress_, [&](const std::string& smaller) {
        std::optional<fuzz::Finding> again = judge_.examine(path, smaller);
        if (!again || again->cause != finding.cause) return false;
        finding = *std::move(again);
        return true;
      });
      add_expectations(draft, judge_);
      text = fuzz::text_of(draft);
    }
    std::filesystem::create_directories(options_->folder);
    write_file(
        path,
        fmt::format("{}\n# Program {} of seed {}. `jitcode fuzz --replay` runs it again{}.\n{}",
                    text, number, options_->seed,
                    options_->port           ? ", with --against"
                    : options_->with_rpython ? ", with --rpython"
                                             : "",
                    as_comment(finding.report)));
    files.push_back(path);
    progress_->clear();
    (options_->json ? print_message : print_result)(
        fmt::format("MISMATCH: {}  saved as {}\n", finding.report, printable(path.native())));
  }

  std::vector<std::string> files;

 private:
  // An earlier one may have been edited.
  [[nodiscard]] std::filesystem::path free_path(std::uint64_t number) const {
    for (int copy = 1;; ++copy) {
      const std::filesystem::path path =
          options_->folder / fmt::format("fuzz-{}-{}{}.jit", options_->seed, number,
                                         copy == 1 ? "" : fmt::format("-{}", copy));
      if (!exists(symlink_status(path))) return path.lexically_normal();
    }
  }

  const FuzzOptions* options_;
  fuzz::Judge judge_;
  Progress* progress_;
};

void print_unreached(const fuzz::Reach& reach) {
  for (std::size_t op = 0; op < kOpCount; ++op) {
    if (!reach.ops[op])
      print_message(fmt::format("op not run: {}\n", info(static_cast<Op>(op)).name));
  }
  for (std::size_t handler = 0; handler < fuzz::handler_count(); ++handler) {
    if (reach.handlers[handler]) continue;
    std::vector<std::string> forms;
    for (const threaded::Form& form : fuzz::sequence_of_handler(handler).forms())
      forms.push_back(format_form(form));
    print_message(fmt::format("handler not run: {}\n", fmt::join(forms, "; ")));
  }
}

void print_tally(const FuzzOptions& options, const fuzz::Tally& tally, const Findings& findings) {
  const fuzz::Reach& reach = tally.reach;
  nlohmann::ordered_json data = {{"findings", findings.files},
                                 {"ops", reach.ops.count()},
                                 {"all_ops", kOpCount},
                                 {"handlers", reach.handlers.count()},
                                 {"all_handlers", fuzz::handler_count()}};
  std::string text = fmt::format(
      "{} runs returned, {} raised, {} trapped; they ran {} of {} ops and {} of {} handlers\n",
      reach.endings[0], reach.endings[1], reach.endings[2], reach.ops.count(), kOpCount,
      reach.handlers.count(), fuzz::handler_count());
  const auto add = [&](const char* side, const fuzz::Verdicts& programs) {
    data[side] = {{"agreed", programs.agreed},
                  {"differed", programs.differed},
                  {"left_out", programs.left_out}};
    text += fmt::format("{}: {} programs agreed, {} differed, {} left out\n", side, programs.agreed,
                        programs.differed, programs.left_out);
  };
  add("engines", tally.engines);
  if (options.with_rpython) add("rpython", tally.rpython);
  if (options.port) add("port", tally.port);
  if (options.lists_unreached) print_unreached(reach);
  print_result(options.json
                   ? data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n'
                   : text);
}

Exit run_campaign(const FuzzOptions& options) {
  const bool is_slow = options.with_rpython || options.port;
  fuzz::Campaign campaign = {options.exam(kFuelForGenerated), options.seed,
                             options.count.value_or(is_slow ? 500 : 10'000), options.shard,
                             options.jobs};
  // So that it is set up once, and not by each job.
  if (options.with_rpython) bridge::Python().ask({{"command", "ping"}});
  Progress progress;
  Findings findings(options, campaign.exam, progress);
  std::uint64_t done = 0;
  campaign.on_progress = [&](std::uint64_t programs) {
    if (OrderlyStop::flag()) throw fuzz::Interrupted{};
    progress.show(
        fmt::format("{} of {} programs", done += programs, options.shard.share_of(campaign.count)));
  };
  campaign.on_finding = [&](std::uint64_t number) {
    findings.add(number);
    return findings.files.size() < options.most_findings && !OrderlyStop::flag();
  };
  fuzz::Tally tally;
  const OrderlyStop stop;
  try {
    campaign.run(tally);
  } catch (const fuzz::Interrupted&) {  // NOLINT(bugprone-empty-catch): the flag is set
  }
  progress.clear();
  print_tally(options, tally, findings);
  if (OrderlyStop::flag()) print_message("interrupted\n");
  if (!findings.files.empty()) return Exit::failure;
  const bool has_compared = (!options.port || tally.port.agreed > 0) && !OrderlyStop::flag();
  return has_compared ? Exit::success : Exit::trap;
}

Exit replay(const FuzzOptions& options) {
  std::optional<Bytecode> bytecode = load_input(options.replayed, {});
  const auto program = bytecode ? link_input(*std::move(bytecode)) : nullptr;
  if (!program) return Exit::bad_input;
  if (program->tests.empty())
    return refuse("there is no test to run", "the call of each `.test` is an input");
  const std::optional<fuzz::Finding> finding =
      fuzz::Judge(options.exam(kFuelForGenerated))
          .examine(options.replayed, fuzz::text_of(fuzz::draft_of(program->bytecode)));
  print_result(finding ? "MISMATCH: " + finding->report : "no mismatch\n");
  return finding ? Exit::failure : Exit::success;
}

}  // namespace

Exit fuzz_engines(CommandLine& line) {
  FuzzOptions options;
  options.jobs = std::max(1U, std::thread::hardware_concurrency());
  line.option("--seed", "S", options.seed, "The same seed gives the same programs (default 0)");
  line.option("--count", "N", options.count,
              "How many (default 10000; 500 with --rpython or --against)")
      .at_least(1);
  add_judges(line, options);
  add_splitting(line, options);
  line.option("-o,--output", "DIR", options.folder, "Save findings in this folder (default .)");
  line.option("--findings", "N", options.most_findings, "Stop after this many (default 3)")
      .at_least(1);
  line.option("--replay", "FILE", options.replayed, "Compare on the tests of this module instead");
  line.option("--show", "N", options.shown, "Only print program N");
  line.flag("--unreached", options.lists_unreached, "List the ops and handlers that did not run");
  line.flag("--json", options.json, "Print only the counts, as JSON");
  line.explain(
      "Each program runs on every engine, with several collector settings. The result, trap,\n"
      "backtrace and final heap must be the same. A finding is shrunk, and saved as a .jit file.\n"
      "Exit status: 0 no finding, 1 a finding, 2 bad usage, 3 interrupted, or a port skipped all.");
  line.parse();

  if (!options.shown) return options.replayed.empty() ? run_campaign(options) : replay(options);
  print_result(fuzz::generate_program(options.seed, *options.shown));
  return Exit::success;
}

}  // namespace jitcode::cli
