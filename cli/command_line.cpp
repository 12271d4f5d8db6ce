#include <jitcode/cli/command_line.hpp>

#include <filesystem>
#include <optional>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <jitcode/cli/output.hpp>
#include <jitcode/ir/spelling.hpp>

namespace jitcode::cli {
namespace {

// Keeps a validator's own words out of --help.
CLI::Validator quiet(const CLI::Validator& validator) { return validator.description(""); }

std::string overview(std::span<const Command> commands) {
  std::string text =
      "Runs the instruction set of PyPy's JIT codewriter, with every check on.\n"
      "Usage: jitcode COMMAND [OPTIONS], jitcode COMMAND --help or jitcode --version\n\n";
  for (const Command& command : commands)
    text += fmt::format("  {:10}{}\n", command.name, command.summary);
  return text +
         "\nExit status: 0 returned or all passed, 1 uncaught exception, failed test or mismatch,\n"
         "2 bad input or usage, 3 trap or limit.\n\n" +
         fmt::format("Example: jitcode {}\n", commands.front().example);
}

}  // namespace

Option& Option::needs(const std::string& other) {
  option_->needs(other);
  return *this;
}

Option& Option::required() {
  option_->required();
  return *this;
}

Option& Option::one_of(const std::vector<std::string>& choices) {
  option_->check(CLI::IsMember(choices));
  return *this;
}

Option& Option::at_least(std::int64_t least, std::int64_t most) {
  option_->check(quiet(CLI::Range(least, most)));
  return *this;
}

Option& Option::in_bytes() {
  option_->transform(quiet(CLI::AsSizeValue(false)));
  return *this;
}

Option& Option::folders() {
  option_->check(quiet(CLI::ExistingDirectory));
  return *this;
}

Option& Option::with_commas() {
  option_->delimiter(',');
  return *this;
}

CommandLine::CommandLine(const Command& command, std::span<char*> words)
    : command_(&command),
      words_(words),
      app_(std::make_unique<CLI::App>(std::string(command.summary),
                                      fmt::format("jitcode {}", command.name))) {
  // CLI11 would split `[1, 2]` and take `-inf` for an option, so the rest is what it leaves.
  app_->allow_extras();
}

CommandLine::~CommandLine() = default;

void CommandLine::flag(const std::string& names, bool& target, const std::string& description) {
  app_->add_flag(names, target, description);
}

template <class T>
Option CommandLine::option(const std::string& names, const std::string& value_name, T& target,
                           const std::string& description) {
  CLI::Option* const option = app_->add_option(names, target, description)->type_name(value_name);
  if (names.starts_with('-')) option->allow_extra_args(false);
  return Option(option);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define JITCODE_OPTION_OF(T)                                                      \
  template Option CommandLine::option(const std::string&, const std::string&, T&, \
                                      const std::string&)
// NOLINTEND(bugprone-macro-parentheses)
JITCODE_OPTION_OF(std::string);
JITCODE_OPTION_OF(std::filesystem::path);
JITCODE_OPTION_OF(std::vector<std::string>);
JITCODE_OPTION_OF(std::vector<std::filesystem::path>);
JITCODE_OPTION_OF(std::uint32_t);
JITCODE_OPTION_OF(std::uint64_t);
JITCODE_OPTION_OF(double);
JITCODE_OPTION_OF(std::optional<std::uint32_t>);
JITCODE_OPTION_OF(std::optional<std::int64_t>);
JITCODE_OPTION_OF(std::optional<std::uint64_t>);

Option CommandLine::option_calling(const std::string& names, const std::string& value_name,
                                   const std::function<void(const std::string&)>& take,
                                   const std::string& description) {
  return Option(
      app_->add_option_function<std::string>(names, take, description)->type_name(value_name));
}

Option CommandLine::list_calling(const std::string& names, const std::string& value_name,
                                 const std::function<void(const std::string&)>& take,
                                 const std::string& description) {
  const auto take_all = [take](const std::vector<std::string>& all) {
    for (const std::string& one : all) take(one);
  };
  return Option(app_->add_option_function<std::vector<std::string>>(names, take_all, description)
                    ->type_name(value_name)
                    ->allow_extra_args(false)
                    ->delimiter(','));
}

void CommandLine::rest(std::vector<std::string>& target) { rest_ = &target; }

void CommandLine::explain(std::string_view text) { explanation_.append(text).append("\n\n"); }

void CommandLine::parse() {
  app_->footer(fmt::format("{}Example: jitcode {}", explanation_, command_->example));
  try {
    app_->parse(std::vector<std::string>(words_.rbegin(), words_.rend()));
  } catch (const CLI::Success&) {
    print_result(app_->help());
    throw Finished{Exit::success};
  } catch (const CLI::ParseError& error) {
    const std::vector<std::string> unknown = app_->remaining();
    refuse_word(error.what(), unknown.empty() ? "" : unknown[0]);
  }
  for (const std::string& word : app_->remaining()) {
    if (word == "--") continue;
    if (rest_ == nullptr || word.starts_with("--"))
      refuse_word(fmt::format("`{}` was not expected", word), word);
    rest_->push_back(word);
  }
}

void CommandLine::refuse_word(const std::string& message, const std::string& word) const {
  Spelling spelling(word);
  for (const CLI::Option* option : app_->get_options()) {
    if (word.starts_with('-')) spelling.consider(option->get_name());
  }
  throw Finished{
      refuse(message, spelling.suggestion(fmt::format("see `jitcode {} --help`", command_->name)))};
}

Exit run_command(std::span<const Command> commands, std::span<char*> words) {
  if (words.empty()) {
    print_message(overview(commands));
    return Exit::bad_input;
  }
  const std::string_view name = words.front();
  if (name == "--help" || name == "-h" || name == "--version") {
    print_result(name == "--version" ? "jitcode " JITCODE_VERSION "\n" : overview(commands));
    return Exit::success;
  }
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    Spelling spelling(name);
    for (const Command& known : commands) spelling.consider(known.name);
    return refuse(fmt::format("`{}` was not expected", name),
                  spelling.suggestion("see `jitcode --help`"));
  }
  try {
    CommandLine line(*command, words.subspan(1));
    return command->run(line);
  } catch (const Finished& finished) {
    return finished.status;
  }
}

}  // namespace jitcode::cli
