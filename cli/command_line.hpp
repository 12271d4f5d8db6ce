// The arguments of one command, which declares its options here and then parses them. This keeps
// CLI11, which is slow to compile, in one file.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace jitcode::cli {

// Scripts rely on these.
enum class Exit : std::uint8_t { success = 0, failure = 1, bad_input = 2, trap = 3 };

// Thrown when all has been said, as after --help or a usage error.
struct Finished {
  Exit status;
};

class CommandLine;

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view example;
  Exit (*run)(CommandLine& line);
};

// Narrows down what an option accepts.
class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option& required();
  Option& needs(const std::string& other);
  Option& one_of(const std::vector<std::string>& choices);
  Option& at_least(std::int64_t least, std::int64_t most = std::int64_t{1} << 62);
  Option& in_bytes();  // takes 64M too
  Option& folders();
  Option& with_commas();

 private:
  CLI::Option* option_;
};

class CommandLine {
 public:
  // `words` are those after the command's name.
  CommandLine(const Command& command, std::span<char*> words);
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;
  ~CommandLine();

  void flag(const std::string& names, bool& target, const std::string& description);

  // A name with no dash is positional. command_line.cpp lists the types that T can be.
  template <class T>
  Option option(const std::string& names, const std::string& value_name, T& target,
                const std::string& description);

  Option option_calling(const std::string& names, const std::string& value_name,
                        const std::function<void(const std::string&)>& take,
                        const std::string& description);

  // It may be repeated, or have several values with commas between them.
  Option list_calling(const std::string& names, const std::string& value_name,
                      const std::function<void(const std::string&)>& take,
                      const std::string& description);

  // The words that are neither options nor positional go to `target`.
  void rest(std::vector<std::string>& target);

  // A paragraph for --help.
  void explain(std::string_view text);

  // Throws Finished unless the command is to run.
  void parse();

 private:
  [[noreturn]] void refuse_word(const std::string& message, const std::string& word) const;

  const Command* command_;
  std::span<char*> words_;
  std::unique_ptr<CLI::App> app_;
  std::vector<std::string>* rest_ = nullptr;
  std::string explanation_;
};

// Runs the command that `words` start with.
Exit run_command(std::span<const Command> commands, std::span<char*> words);

}  // namespace jitcode::cli
