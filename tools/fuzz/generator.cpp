#include <jitcode/tools/fuzz/generator.hpp>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <jitcode/tools/fuzz/body_writer.hpp>
#include <jitcode/tools/fuzz/drill.hpp>
#include <jitcode/tools/fuzz/handler_list.hpp>

namespace jitcode::fuzz {
namespace {

constexpr int kTests = 2;
constexpr std::uint64_t kProgramsPerDrill = 3;

}  // namespace

std::string generate_program(std::uint64_t seed, std::uint64_t number) {
  // An odd factor that is far from any round number keeps the seeds' programs apart.
  Dice dice((seed * 0x9E37'79B9'7F4A'7C15) + number);
  if (number % kProgramsPerDrill == kProgramsPerDrill - 1)
    return write_drill(sequence_of_handler(dice.below(handler_count())), dice);
  Plan plan = make_plan(dice);
  std::string code;
  std::vector<std::string> methods;
  for (std::size_t jitcode = 0; jitcode < plan.jitcodes.size(); ++jitcode) {
    code += write_jitcode(plan, jitcode, dice);
    if (plan.jitcodes[jitcode].is_method) methods.push_back(plan.jitcodes[jitcode].name);
  }
  if (code.find("recursive_call") != std::string::npos) {
    for (std::size_t jitcode = 0; jitcode < plan.jitcodes.size(); ++jitcode)
      absl::StrAppend(&code, ".portal ", jitcode, " = ", plan.jitcodes[jitcode].name, "\n");
  }
  for (int test = 0; test < kTests; ++test) {
    std::vector<std::string> arguments;
    for (const Sort* const sort : plan.jitcodes.back().parameters)
      arguments.push_back(make_constant(*sort, dice));
    absl::StrAppend(&code, ".test main(", absl::StrJoin(arguments, ", "), ")\n");
  }
  return declarations_for(code, methods, dice) + code;
}

}  // namespace jitcode::fuzz
