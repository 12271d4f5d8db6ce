// Chooses the superinstructions, and prints interp/threaded/superinstructions.def.
//
// Usage: train DUMPS MODULE ARGUMENT... MODULE ARGUMENT...
//
// Each call of a module's `main` is one sample of how often each sequence of forms runs. A folder
// of dumps cannot be run, so there a sequence counts once for each place that has it. A sample
// votes with the square root of a sequence's share, which puts what many programs do ahead of what
// one does all the time.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include <fmt/format.h>

#include <jitcode/interp/census.hpp>
#include <jitcode/interp/machine.hpp>
#include <jitcode/interp/threaded/choose_forms.hpp>
#include <jitcode/ir/load.hpp>

namespace jitcode::threaded {
namespace {

// As many as compile in about a minute.
constexpr std::size_t kRows = 4000;

// By length. Each further form saves less, and is less likely to fit another program.
constexpr std::array<double, Sequence::kLongest> kWorth = {4, 2, 1.4, 1.1, 0.9, 0.8};

constexpr double kVotesOfTheDumps = 8;

using Forms = std::vector<Form>;
using Counts = std::map<Forms, double>;

// What comes before a sequence differs from program to program, so this keeps only the shortcuts
// that the sequence opens itself.
Forms without_context(Forms forms) {
  forms[0].shortcuts &= static_cast<Shortcuts>(~kInAccumulators);
  return forms;
}

void count_sequences(std::span<const Census::Tally> steps, Counts& counts) {
  for (std::size_t start = 0; start < steps.size(); ++start) {
    Forms forms;
    auto runs = static_cast<double>(steps[start].dispatches);
    for (std::size_t at = start; runs > 0 && steps[at].piece.form.action != Action::slow; ++at) {
      forms.push_back(steps[at].piece.form);
      counts[forms] += runs;
      if (const Forms general = without_context(forms); general != forms)
        counts[general] += runs / 4;
      if (steps[at].piece.is_last || forms.size() == Sequence::kLongest) break;
      runs *= static_cast<double>(steps[at + 1].from_previous) /
              static_cast<double>(steps[at].dispatches);
    }
  }
}

void vote(const Census& sample, double weight, Counts& votes) {
  Counts counts;
  for (const std::vector<Census::Tally>& steps : sample.routines) count_sequences(steps, counts);
  for (const auto& [forms, runs] : counts) {
    votes[forms] += weight * kWorth.at(forms.size() - 1) *
                    std::sqrt(runs / static_cast<double>(sample.dispatches));
  }
}

std::shared_ptr<const Program> load_program(const std::filesystem::path& path) {
  Loaded loaded = load_file(path);
  std::shared_ptr<const Program> program =
      loaded.bytecode ? link(*std::move(loaded.bytecode), loaded.diagnostics) : nullptr;
  if (!program) throw std::runtime_error(fmt::format("{} does not load", path.string()));
  return program;
}

Census run_sample(const std::shared_ptr<const Program>& program, Int argument) {
  Census census;
  MachineOptions options;
  options.optimizations = Optimizations().without(Optimization::superinstructions);
  options.census = &census;
  const Outcome outcome =
      Machine(program, options)
          .call(program->jitcode_index.find("main"), std::array{Value::of(argument)});
  if (outcome.status != Outcome::Status::returned)
    throw std::runtime_error(fmt::format("main({}) does not return", argument));
  return census;
}

Census read_dumps(const std::filesystem::path& folder) {
  Census census;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (!file.is_regular_file()) continue;
    const std::shared_ptr<const Program> program = load_program(file.path());
    Cpu cpu(*program, MachineOptions().heap);
    Lowerer lowerer(cpu, {});
    Routine routine = lowerer.lower(0, program->bytecode.jitcodes[0].signature.needs);
    std::vector<Census::Tally>& steps = census.routines.emplace_back();
    for (const Piece& piece : choose_forms(lowerer, routine).pieces)
      steps.push_back({.piece = piece, .dispatches = 1, .from_previous = 1});
    census.dispatches += steps.size();
  }
  return census;
}

void print_rows(const Counts& votes) {
  std::vector<Forms> rows;
  for (const auto& [forms, score] : votes) {
    if (forms.size() > 1 || forms[0].shortcuts != 0) rows.push_back(forms);
  }
  std::ranges::sort(rows, {}, [&](const Forms& row) {
    return std::tuple<double, const Forms&>(-votes.at(row), row);
  });
  rows.resize(std::min(rows.size(), kRows));
  std::ranges::sort(rows, [](const Forms& one, const Forms& other) {
    return Sequence::precedes(one, other) || (!Sequence::precedes(other, one) && one < other);
  });
  fmt::print("// Written by `./dev train`. form.hpp tells how to read it.\n");
  for (const Forms& row : rows) {
    std::vector<std::string> calls;
    for (const Form& form : row) calls.push_back(format_form(form));
    fmt::print("{{form({})}},\n", fmt::join(calls, "), form("));
  }
}

}  // namespace
}  // namespace jitcode::threaded

int main(int argc, char** argv) {
  using namespace jitcode::threaded;
  Counts votes;
  std::shared_ptr<const jitcode::Program> program;
  for (const std::filesystem::path word : std::span(argv + 1, argv + argc)) {
    if (std::filesystem::is_directory(word)) {
      vote(read_dumps(word), kVotesOfTheDumps, votes);
    } else if (word.has_extension()) {
      program = load_program(word);
    } else {
      vote(run_sample(program, std::stoll(word)), 1, votes);
    }
  }
  print_rows(votes);
}
