#include <jitcode/tools/scaffold/scaffold.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/ir/load.hpp>
#include <jitcode/tools/scaffold/expectations.hpp>
#include <jitcode/tools/scaffold/layout.hpp>
#include <jitcode/tools/scaffold/subject.hpp>
#include <jitcode/tools/scaffold/suite.hpp>
#include <jitcode/tools/scaffold/world.hpp>

namespace jitcode::scaffold {
namespace {

constexpr std::string_view kPreface =
    R"(# Written by `jitcode scaffold`, and yours to edit.
#
# The classes, constants, inputs and callees' outcomes are invented, and so may be ones that the
# real program never has. The expectations record what ran on them: they are no specification.
# `jitcode diff` on this file checks those runs on RPython's blackhole interpreter.
)";

std::shared_ptr<Program> load(const Request& request, std::string text, Diagnostics& diagnostics) {
  Loaded loaded = load_bytes(request.scenario, std::move(text));
  std::shared_ptr<Program> program =
      loaded.bytecode ? link(*std::move(loaded.bytecode), loaded.diagnostics) : nullptr;
  if (!program) diagnostics = std::move(loaded.diagnostics);
  return program;
}

std::string section(std::string_view title, const std::string& lines) {
  return lines.empty() ? "" : fmt::format("\n# {}\n\n{}", title, lines);
}

class Composer {
 public:
  Composer(const Code& code, const Subject& subject, const SetUp& set_up)
      : code_(&code), subject_(&subject), set_up_(&set_up) {}

  [[nodiscard]] std::string draft() const {
    std::string text = subject_->includes + subject_->copy + declarations();
    for (const SetUp::Test& test : set_up_->tests)
      text += test.objects + call(test).str() + test.givens;
    return text;
  }

  [[nodiscard]] Scenario finish(const std::vector<std::optional<Expectation>>& expectations,
                                const std::vector<int>& visitors) const {
    std::string tests;
    for (std::size_t number = 0; number < expectations.size(); ++number) {
      const SetUp::Test& test = set_up_->tests[number];
      const Expectation& expected = *expectations[number];
      Directive line = call(test, title_of(expected, visitors));
      line << expected.verb;
      if (expected.pattern) line << *expected.pattern;
      tests +=
          (number == 0 ? "" : "\n") + test.objects + line.str() + test.givens + expected.effects;
    }
    Scenario scenario = {.tests = expectations.size()};
    const std::string unreached = list_unreached(visitors, scenario);
    scenario.text =
        std::string(kPreface) + (subject_->includes.empty() ? "" : "\n") + subject_->includes +
        declarations() +
        section("Tests. A title gives the exit, and labels that only this test gets to.", tests) +
        unreached + section("The dump", subject_->copy);
    return scenario;
  }

 private:
  [[nodiscard]] std::string declarations() const {
    return section("Types. Which derives from which is a guess that fits the tests.",
                   set_up_->types + subject_->array_types) +
           section("Descrs", set_up_->descrs + subject_->array_descrs) +
           section("Constants", set_up_->constants) +
           section("Objects that nothing looks into", set_up_->tokens) +
           section("Callees. A test's `.given` comes first.", set_up_->callees);
  }

  [[nodiscard]] Directive call(const SetUp::Test& test, const std::string& title = {}) const {
    const std::string name = spell_name(code_->listing(code_->entry()).name);
    Directive line(title.empty() ? ".test " + name
                                 : fmt::format(".test \"{}\"\n    {}", title, name));
    line.indent();
    line.add_arguments(test.arguments);
    return line;
  }

  [[nodiscard]] std::string title_of(const Expectation& expected,
                                     const std::vector<int>& visitors) const {
    constexpr std::size_t kMostLabels = 6;
    const Listing& listing = code_->listing(code_->entry());
    std::vector<std::string> places;
    for (const StepId id : expected.steps) {
      const Position position = (*code_)[id].position;
      if (visitors[id] > 1 || places.size() == kMostLabels) continue;
      if (position.jitcode != code_->entry()) {
        const std::string callee =
            plain_name(without_namesake_number(code_->listing(position.jitcode).name));
        if (std::ranges::count(places, callee) == 0) places.push_back(callee);
        continue;
      }
      const auto label = std::ranges::find_if(listing.labels, [&](const Label& candidate) {
        std::uint32_t index = candidate.target;
        while (index + 1 < listing.instructions.size() &&
               listing.instructions[index].op == Op::live)
          ++index;
        return listing.offset_of(index) == position.offset;
      });
      if (label != listing.labels.end()) places.push_back(plain_name(label->name));
    }
    return expected.exit + (places.empty() ? "" : fmt::format(", by {}", fmt::join(places, ", ")));
  }

  std::string list_unreached(const std::vector<int>& visitors, Scenario& scenario) const {
    std::string missed;
    std::string dead;
    const std::vector<Step>& steps = code_->steps();
    for (StepId id = 0; id < steps.size(); ++id) {
      if (!is_counted(steps[id])) continue;
      ++scenario.instructions;
      const auto [jitcode, offset] = steps[id].position;
      const Listing& listing = code_->listing(jitcode);
      if (visitors[id] > 0) {
        ++scenario.covered;
      } else if (code_->is_dead(id)) {
        ++scenario.dead;
        if (id > 0 && code_->is_dead(id - 1) && is_counted(steps[id - 1])) continue;
        StepId last = id;
        while (last + 1 < steps.size() && code_->is_dead(last + 1) && is_counted(steps[last + 1]))
          ++last;
        dead +=
            fmt::format(".unreachable {}@{}{} \"no way leads here, unless the JIT is tracing\"\n",
                        spell_name(listing.name), offset,
                        last == id ? "" : fmt::format("-{}", steps[last].position.offset));
      } else {
        missed += printable(fmt::format("# {}@{}  {}", listing.name, offset,
                                        format_instruction(code_->program().bytecode, listing,
                                                           *steps[id].instruction))) +
                  '\n';
      }
    }
    return section("Ops that cannot run", dead) +
           section("Ops that were not reached. There may be no inputs that reach them.", missed);
  }

  const Code* code_;
  const Subject* subject_;
  const SetUp* set_up_;
};

}  // namespace

std::optional<Scenario> write_scenario(const Bytecode& dump, const Request& request,
                                       Diagnostics& diagnostics) {
  const Subject subject = describe_subject(dump, request);
  const std::shared_ptr<Program> program =
      load(request,
           subject.includes + subject.copy + subject.array_types + subject.array_descrs +
               std::string(kProbe),
           diagnostics);
  if (!program) return std::nullopt;
  const Code code(*program, program->jitcode_index.find(request.entry));
  Inputs inputs;
  Pathfinder pathfinder(program, code, inputs, subject.ambiguous);
  Random random(request.seed);
  std::vector<Path> tests = find_suite({code, inputs, pathfinder, random, request.effort});

  // As written, a test may go another way than in the search, and then add nothing.
  while (!tests.empty()) {
    const SetUp set_up = write_set_up(code, inputs, tests);
    const Composer composer(code, subject, set_up);
    const std::shared_ptr<const Program> draft = load(request, composer.draft(), diagnostics);
    if (!draft) return std::nullopt;
    const auto expectations = record_expectations(draft, code, set_up);
    for (std::size_t test = 0; test < tests.size(); ++test) {
      const Expectation expected = expectations[test].value_or(Expectation());
      tests[test].steps = expected.steps;
      tests[test].end = expected.traps ? Path::End::trapped : Path::End::finished;
    }
    drop_redundant(tests, code);
    if (tests.size() == expectations.size())
      return composer.finish(expectations, count_visitors(tests, code));
  }
  diagnostics.error(
      program->bytecode.sources, code.listing(code.entry()).location,
      fmt::format("no inputs were found on which `{}` comes to an end", request.entry),
      "try another --seed or a greater --effort, or write a scenario by hand");
  return std::nullopt;
}

}  // namespace jitcode::scaffold
