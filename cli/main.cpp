// Hands the command line to a command, and turns what that throws into an exit status.
#include <csignal>
#include <new>

#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/interrupt.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/tools/bridge/python.hpp>

int main(int argc, char** argv) {
  namespace cli = jitcode::cli;
  // A closed pipe or a full disk is then an error from write(), not a signal.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  cli::handle_interrupts();
  try {
    return static_cast<int>(cli::run_command(cli::kCommands, {argv + 1, argv + argc}));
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
