// Parses the command line, and hands it to a subcommand.
#include <csignal>
#include <map>
#include <new>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/ir/spelling.hpp>
#include <jitcode/tools/bridge/python.hpp>
#include <jitcode/tools/op_reference.hpp>

namespace jitcode::cli {
namespace {

class CommandLine {
 public:
  CommandLine()
      : app_("Runs the instruction set of PyPy's JIT codewriter, with every check on.", "jitcode") {
    app_.set_version_flag("--version", "jitcode " JITCODE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Exit status: 0 returned or all passed, 1 uncaught exception, failed test or mismatch,\n"
        "2 bad input or usage, 3 trap or limit.");
    add_run();
    add_test();
    add_paths(add("check", "Verify and assemble files or folders; needs no bindings",
                  "check dumps/", check));
    add_asm();
    add_file(
        add("dis", "Print bytecode in the codewriter's dump format", "dis fib.jcb", disassemble));
    add_export();
    add_diff();
    add("ops", "Print the reference of all ops, as Markdown", "ops | grep int_add",
        [](const Options& /*options*/) {
          print_result(op_reference());
          return Exit::success;
        });
    app_.allow_extras();  // last, or the commands would inherit it
  }

  Exit execute(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return Exit::success;
    } catch (const CLI::ParseError& error) {
      return refuse(error.what(), advice(app_.remaining(true)));
    }
    const CLI::App* const command =
        app_.get_subcommands().empty() ? nullptr : app_.get_subcommands()[0];
    // CLI11 would split `[1, 2]` and take `-inf` for an option, so arguments are what it leaves.
    // Those after `--` it leaves with the program, not with the command.
    std::vector<std::string> rest =
        command != nullptr ? command->remaining() : std::vector<std::string>();
    std::ranges::copy(app_.remaining(), std::back_inserter(rest));
    for (const std::string& argument : rest) {
      if (argument == "--") continue;
      if (command == nullptr || !command->get_allow_extras() || argument.starts_with("--")) {
        return refuse(fmt::format("`{}` was not expected", argument), advice({argument}));
      }
      options_.arguments.push_back(argument);
    }
    if (command == nullptr) {
      print_message(app_.help());
      return Exit::bad_input;
    }
    return commands_.at(command)(options_);
  }

 private:
  using Command = Exit (*)(const Options&);

  [[nodiscard]] std::string advice(const std::vector<std::string>& unknown) const {
    const bool has_command = !app_.get_subcommands().empty();
    std::string help = fmt::format("see `jitcode {}--help`",
                                   has_command ? app_.get_subcommands()[0]->get_name() + " " : "");
    if (unknown.empty()) return help;
    Spelling spelling(unknown[0]);
    if (has_command) {
      for (const CLI::Option* option : app_.get_subcommands()[0]->get_options())
        spelling.consider(option->get_name());
    } else {
      for (const auto& [command, run] : commands_) spelling.consider(command->get_name());
    }
    return spelling.suggestion(help);
  }

  CLI::App& add(const std::string& name, const std::string& description, std::string_view example,
                Command run) {
    CLI::App* const command = app_.add_subcommand(name, description);
    command->footer(fmt::format("Example: jitcode {}", example));
    commands_[command] = run;
    return *command;
  }

  void add_one_path(CLI::App& command, const std::string& description) {
    command
        .add_option_function<std::string>(
            "FILE", [this](const std::string& file) { options_.paths = {file}; }, description)
        ->required()
        ->type_name("");
  }

  void add_file(CLI::App& command) {
    add_one_path(command, "A dump, a .jit or a .jcb file; - for standard input");
    add_load_options(command);
  }

  void add_argument_types(CLI::App& command) {
    command
        .add_option("--arg-types", options_.argument_types,
                    "Those of an RPython function, such as int,float,str")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({"int", "uint", "bool", "char", "float", "str", "unicode"}))
        ->type_name("TYPES");
  }

  // For a command that calls a jitcode or an RPython function with the arguments after FILE.
  void add_call(CLI::App& command) {
    add_one_path(command, "A dump, a .jit or a .jcb file, or PROG.py[:FUNC]; - for standard input");
    add_load_options(command);
    command.allow_extras();
    command
        .add_option("--entry", options_.entry,
                    "The jitcode to run (default: main, or the only one)")
        ->type_name("NAME");
    command.add_option("--at", options_.at, "Start at this offset; give registers as %i3=5")
        ->type_name("OFFSET");
    command
        .add_option_function<std::string>(
            "--exception",
            [this](const std::string& value) {
              options_.arguments.push_back(fmt::format("{} {}", kPendingException, value));
            },
            "Start with this exception pending, such as 'Error {}'")
        ->type_name("VALUE");
    add_argument_types(command);
    add_machine_options(command);
  }

  void add_paths(CLI::App& command) {
    command.add_option("PATH", options_.paths, "Files, or folders to search; - for standard input")
        ->required()
        ->type_name("");
    add_load_options(command);
  }

  static void add_folders(CLI::App& command, const std::string& names,
                          std::vector<std::filesystem::path>& folders,
                          const std::string& description) {
    command.add_option(names, folders, description)
        ->allow_extra_args(false)
        ->type_name("DIR")
        ->check(CLI::Validator(CLI::ExistingDirectory).description(""));
  }

  void add_load_options(CLI::App& command) {
    add_folders(command, "-I,--include", options_.load.include_path,
                "Look for included files here");
    add_folders(command, "--lib", options_.load.libraries,
                "Take callees from this folder of dumps");
    command
        .add_option_function<int>(
            "--live-size",
            [this](int size) {
              options_.live_size = options_.load.live_size = static_cast<std::uint8_t>(size);
            },
            "Bytes in a -live-: 0 before PyPy 7.3.10, then 3")
        ->check(CLI::IsMember({0, 3}))
        ->type_name("N");
  }

  void add_machine_options(CLI::App& command) {
    std::vector<std::string> engines;
    engines.reserve(kEngines.size());
    for (const EngineKind& engine : kEngines) engines.emplace_back(engine.name);
    const auto size = CLI::Validator(CLI::AsSizeValue(false)).description("");
    const auto positive = CLI::Validator(CLI::Range(1.0, 4e18)).description("");
    MachineOptions& machine = options_.machine;
    command
        .add_option_function<std::string>(
            "--engine",
            [this](const std::string& name) {
              options_.engine = *std::ranges::find(kEngines, name, &EngineKind::name);
            },
            "The threaded engine, or the plain reference")
        ->check(CLI::IsMember(engines))
        ->type_name("NAME");
    command.add_flag("--trace", options_.trace, "Show each op as it runs, on the switch engine");
    command.add_flag("--gc-stress", machine.heap.stress, "Move every object at each allocation");
    command.add_option("--fuel", options_.fuel, "Stop after this many jumps and calls")
        ->check(CLI::Validator(CLI::NonNegativeNumber).description(""))
        ->type_name("N");
    command
        .add_option("--max-heap", machine.heap.max_bytes,
                    "Limit on live objects, such as 64M (default 1G)")
        ->transform(size)
        ->check(positive)
        ->type_name("SIZE");
    command
        .add_option("--max-depth", machine.max_depth,
                    fmt::format("Limit on frames (default {})", machine.max_depth))
        ->check(positive)
        ->type_name("N");
    command
        .add_option("--nursery", machine.heap.nursery_bytes,
                    "Size of the young generation, such as 4K")
        ->transform(size)
        ->check(positive)
        ->type_name("SIZE");
  }

  void add_run() {
    CLI::App& command = add("run", "Run one jitcode and print its result", "run fib.jit 30", run);
    command.footer(
        "Arguments after FILE fill %i0..., %r0... and %f0... by their kind: -5 is an int,\n"
        "2.5 a float, and null, '\"text\"', '[1, 2]' and the names of objects are refs.\n\n" +
        command.get_footer());
    add_call(command);
  }

  void add_export() {
    CLI::App& command =
        add("export", "Turn an RPython program into a self-contained module",
            "export prog.py:area --arg-types float,int -o area.jit", export_rpython);
    add_one_path(command, "PROG.py[:FUNC]; FUNC defaults to main, and its arguments to ints");
    command
        .add_option("-o,--output", options_.output, "The .jit file to write; - for standard output")
        ->required()
        ->type_name("FILE");
    add_argument_types(command);
  }

  void add_diff() {
    CLI::App& command = add("diff", "Run a program or jitcode here and on RPython, and compare",
                            "diff fib.jit --random 100", diff);
    command.footer(
        "A .py file runs on RPython's llinterpreter, and any other on its blackhole interpreter.\n"
        "Arguments are as for `run`; with none, each .test is an input.\n"
        "RPython is slow, so the limits are lower by default: 10 million fuel (20,000 with\n"
        "--random), a depth of 10,000 and a heap of 16M.\n"
        "Exit status: 0 no mismatch, 1 mismatch, 2 bad input, 3 no input could be compared.\n\n" +
        command.get_footer());
    add_call(command);
    command.remove_option(command.get_option("--trace"));
    command
        .add_option("--with", options_.other_version,
                    "Compare with this newer version, not with RPython")
        ->type_name("FILE");
    command.add_option("--random", options_.random, "Make this many inputs, rich in edge values")
        ->check(CLI::Validator(CLI::Range(1, 1'000'000)).description(""))
        ->type_name("N");
    command.add_option("--seed", options_.seed, "The seed for --random (default 0)")
        ->type_name("N");
  }

  void add_test() {
    CLI::App& command =
        add("test", "Run every .test, on every engine", "test --coverage examples", test);
    add_paths(command);
    command.add_flag("--coverage", options_.coverage, "Show which ops did not run");
    command.add_flag("--json", options_.json, "Print only the counts, as JSON");
    add_machine_options(command);
  }

  void add_asm() {
    CLI::App& command = add("asm", "Write bytecode, which every command accepts",
                            "asm fib.jit -o fib.jcb", assemble);
    add_file(command);
    command.add_option("-o,--output", options_.output, "The .jcb file to write")
        ->required()
        ->type_name("FILE");
  }

  CLI::App app_;
  Options options_;
  std::map<const CLI::App*, Command> commands_;
};

}  // namespace
}  // namespace jitcode::cli

int main(int argc, char** argv) {
  namespace cli = jitcode::cli;
  // A closed pipe or a full disk is then an error from write(), not a signal.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(cli::CommandLine().execute(argc, argv));
  } catch (const jitcode::bridge::Failure& failure) {
    std::ignore = std::fputs(failure.report.c_str(), stderr);
    return static_cast<int>(cli::Exit::bad_input);
  } catch (const std::bad_alloc&) {
    cli::refuse("out of memory");
    return static_cast<int>(cli::Exit::trap);
  } catch (const std::system_error& error) {
    const bool reader_left = error.code() == std::errc::broken_pipe;
    return static_cast<int>(reader_left ? cli::Exit::bad_input : cli::refuse(error.what()));
  }
}
