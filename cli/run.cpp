// `jitcode run`: the command line becomes a test with no expectation, and its outcome is printed.
#include <jitcode/cli/call.hpp>
#include <jitcode/cli/commands.hpp>
#include <jitcode/cli/interrupt.hpp>
#include <jitcode/cli/output.hpp>
#include <jitcode/runtime/inspect.hpp>
#include <jitcode/tools/report.hpp>
#include <jitcode/tools/tracer.hpp>

namespace jitcode::cli {
namespace {

constexpr std::size_t kResultBudget = 10'000;

Exit print_outcome(Cpu& cpu, Outcome outcome) {
  require_known_result(cpu, outcome);
  if (outcome.status != Outcome::Status::returned) return report_ending(cpu, outcome);
  print_result(printable(format_value(cpu, outcome.value, kResultBudget)) + '\n');
  return Exit::success;
}

}  // namespace

Exit run(CommandLine& line) {
  Options options;
  bool trace = false;
  add_call(line, options);
  line.flag("--trace", trace, "Show each op as it runs, on the switch engine");
  line.explain(
      "Arguments after FILE fill %i0..., %r0... and %f0... by their kind: -5 is an int,\n"
      "2.5 a float, and null, '\"text\"', '[1, 2]' and the names of objects are refs.");
  line.parse();

  const std::optional<LinkedCall> call = link_call(options);
  if (!call) return Exit::bad_input;

  Tracer tracer(call->program->bytecode, print_message);
  MachineOptions machine_options = options.machine;
  machine_options.engine = options.engines_or(kEngines).back();
  machine_options.fuel = options.fuel.value_or(machine_options.fuel);
  if (trace) machine_options.observer = &tracer;
  const OrderlyStop stop;
  machine_options.interrupt = &OrderlyStop::flag();
  Machine machine(call->program, machine_options);
  bool is_mid_line = false;
  machine.cpu().output = [&](std::string_view text) {
    print_program_output(text);
    if (!text.empty()) is_mid_line = !text.ends_with('\n');
  };
  Outcome outcome = machine.call_test(call->test);
  tracer.flush();
  if (is_mid_line) print_result("\n");
  return print_outcome(machine.cpu(), std::move(outcome));
}

}  // namespace jitcode::cli
