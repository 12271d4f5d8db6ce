// `jitcode shrink`
#include <unistd.h>

#include <fmt/core.h>

#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/input.hpp>
#include <jitcode/cli/interrupt.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/cli/shrinking.hpp>

namespace jitcode::cli {
namespace {

constexpr std::int64_t kFuelForShrinking = 1'000'000;
constexpr const char* kDraftName = "shrunk.jit";

// Asks the command of --while whether a module still shows the fault.
class UsersCheck {
 public:
  explicit UsersCheck(std::string command) : command_(std::move(command)) {
    std::string folder = std::filesystem::temp_directory_path() / "jitcode.XXXXXX";
    if (::mkdtemp(folder.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
    folder_ = folder;
  }
  UsersCheck(const UsersCheck&) = delete;
  UsersCheck& operator=(const UsersCheck&) = delete;
  ~UsersCheck() {
    std::error_code left_behind;
    std::filesystem::remove_all(folder_, left_behind);
  }

  [[nodiscard]] bool accepts(const std::string& text) const {
    Diagnostics diagnostics;
    if (!fuzz::link_text(kDraftName, text, diagnostics)) return false;
    write_file(folder_ / kDraftName, text);
    bridge::Process process(
        {"-c", "exec </dev/null >/dev/null 2>&1\n" + command_, "sh", folder_ / kDraftName});
    return process.end() == 0;
  }

 private:
  std::string command_;
  std::filesystem::path folder_;
};

// These two say whether it failed to begin with.
bool shrink_for_command(fuzz::Draft& draft, fuzz::Judge& judge, const std::string& command) {
  const UsersCheck check(command);
  if (!check.accepts(fuzz::text_of(draft))) {
    refuse("the command does not succeed on this module",
           "it gets the file as \"$1\", and must exit with 0 while that shows the fault");
    return false;
  }
  Progress progress;
  shrink_draft(draft, judge, progress,
               [&](const std::string& text) { return check.accepts(text); });
  return true;
}

bool shrink_for_finding(fuzz::Draft& draft, fuzz::Judge& judge, const fuzz::ExamOptions& exam) {
  const std::optional<fuzz::Finding> first =
      fuzz::Judge(exam).examine(kDraftName, fuzz::text_of(draft));
  if (!first) {
    refuse("nothing fails: the tests pass, and all sides agree on them",
           "add a `.test` that fails, raise --fuel, or give --rpython, --against or --while");
    return false;
  }
  print_message(printable("shrinking while " + first->cause) + '\n');
  Progress progress;
  shrink_draft(draft, judge, progress, [&](const std::string& text) {
    const std::optional<fuzz::Finding> finding = judge.examine(kDraftName, text);
    return finding && finding->cause == first->cause;
  });
  return true;
}

}  // namespace

Exit shrink_module(CommandLine& line) {
  JudgeOptions options;
  std::filesystem::path output = "-";
  std::string command;
  add_file(line, options);
  line.option("-o,--output", "FILE", output, "The .jit file to write (default: standard output)");
  add_judges(line, options);
  line.option("--while", "COMMAND", command,
              "Shrink while this shell command succeeds on the file \"$1\"");
  line.explain(
      "The module stays valid, and keeps failing as it did: the engines disagree on a test's "
      "call,\n"
      "RPython or your port does, or a test gets the same wrong outcome.\n"
      "After Ctrl-C, the smallest so far is written.");
  line.parse();

  std::optional<Bytecode> bytecode = load_input(options.paths[0], options.load);
  if (!bytecode || !spares_inputs(output, inputs_of(*bytecode, options))) return Exit::bad_input;
  fuzz::Draft draft = fuzz::draft_of(*bytecode);
  if (!link_input(*std::move(bytecode))) return Exit::bad_input;

  fuzz::ExamOptions exam = options.exam(kFuelForShrinking);
  exam.counts_failed_tests = true;
  fuzz::Judge judge(exam.quietly());
  const std::size_t lines = draft.size();
  const OrderlyStop stop;
  if (!(command.empty() ? shrink_for_finding(draft, judge, exam)
                        : shrink_for_command(draft, judge, command)))
    return Exit::bad_input;
  write_file(output, fuzz::text_of(draft));
  print_message(fmt::format("{}from {} lines to {}\n", OrderlyStop::flag() ? "interrupted: " : "",
                            lines, draft.size()));
  return OrderlyStop::flag() ? Exit::trap : Exit::success;
}

}  // namespace jitcode::cli
