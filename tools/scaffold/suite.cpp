#include <jitcode/tools/scaffold/suite.hpp>

#include <algorithm>

namespace jitcode::scaffold {
namespace {

// In Pathfinder::work, for merging and for simplifying.
constexpr std::uint64_t kWorkPerPass = 3'000'000;

void count(std::vector<int>& visitors, const Path& path, int change) {
  for (const StepId step : path.steps) visitors[step] += change;
}

std::size_t reached(const std::vector<int>& visitors) {
  return visitors.size() - static_cast<std::size_t>(std::ranges::count(visitors, 0));
}

// The inputs that no condition depends on.
std::vector<const Term*> free_inputs(const Path& path) {
  std::vector<bool> matters(path.terms.size());
  for (const Condition& condition : path.conditions) matters[condition.term] = true;
  std::vector<const Term*> inputs;
  for (std::size_t at = path.terms.size(); at-- > 0;) {
    const Term& term = path.terms[at];
    for (const TermId operand : term.operands) {
      if (operand != kNone && matters[at]) matters[operand] = true;
    }
    if (term.form == Term::Form::input && !matters[at]) inputs.push_back(&term);
  }
  std::ranges::reverse(inputs);
  return inputs;
}

class Suite {
 public:
  explicit Suite(const Means& means) : means_(means), agreement_(means.code, means.inputs) {}

  std::vector<Path> find() && {
    std::vector<Path> found = search(means_);
    const std::size_t reachable = reached(count_visitors(found, means_.code));
    choose(std::move(found));
    // Some needed other constants or classes than the rest, so look again with these settled.
    if (reached(count_visitors(tests_, means_.code)) < reachable) {
      for (Path& path : search(means_, tests_, &agreement_)) tests_.push_back(std::move(path));
    }
    drop_redundant(tests_, means_.code);
    visitors_ = count_visitors(tests_, means_.code);
    merge();
    drop_redundant(tests_, means_.code);

    visitors_ = count_visitors(tests_, means_.code);
    start_pass();
    for (Path& test : tests_) simplify(test);
    drop_redundant(tests_, means_.code);
    visitors_ = count_visitors(tests_, means_.code);
    for (Path& test : tests_) vary_numbers(test);
    std::ranges::sort(tests_, {}, &Path::steps);
    return std::move(tests_);
  }

 private:
  void start_pass() { deadline_ = means_.pathfinder.work() + (means_.effort * kWorkPerPass); }
  [[nodiscard]] bool has_time() const { return means_.pathfinder.work() < deadline_; }
  Path run(const Choices& choices) { return means_.pathfinder.run(choices, agreement_.shared()); }

  // Each time, the one that adds the most.
  void choose(std::vector<Path> found) {
    std::vector<int> visitors(means_.code.steps().size());
    const auto gain = [&](const Path& path) {
      const auto added =
          std::ranges::count_if(path.steps, [&](StepId step) { return visitors[step] == 0; });
      return std::pair(added > 0 && path.end == Path::End::finished, added);
    };
    while (!found.empty()) {
      const auto best = std::ranges::max_element(found, {}, gain);
      if (gain(*best).second == 0) return;
      if (agreement_.admit(*best)) {
        count(visitors, *best, 1);
        tests_.push_back(std::move(*best));
      }
      found.erase(best);
    }
  }

  // Puts `better` in the place of `test`, and of `other` if there is one, unless an op is lost.
  bool replace(Path& test, Path better, Path* other = nullptr) {
    const Path none;
    const Path& second = other != nullptr ? *other : none;
    const auto swap_counts = [&](int change) {
      count(visitors_, better, change);
      count(visitors_, test, -change);
      count(visitors_, second, -change);
    };
    const auto is_kept = [&](StepId step) { return visitors_[step] > 0; };
    swap_counts(1);
    if (better.end != test.end || !std::ranges::all_of(test.steps, is_kept) ||
        !std::ranges::all_of(second.steps, is_kept) || !agreement_.admit(better)) {
      swap_counts(-1);
      return false;
    }
    test = std::move(better);
    if (other != nullptr) other->steps.clear();
    return true;
  }

  // Two tests that differ from the defaults at different forks can often be one.
  void merge() {
    start_pass();
    const auto has_own_exit = [&](const Path& path) { return visitors_[path.steps.back()] == 1; };
    for (Path& test : tests_) {
      for (Path& other : tests_) {
        if (&other == &test || test.steps.empty() || other.steps.empty() ||
            other.end != Path::End::finished || has_own_exit(other) || !has_time()) {
          continue;
        }
        Choices both = test.choices;
        both.insert(other.choices.begin(), other.choices.end());
        replace(test, run(both), &other);
      }
    }
  }

  // A run inherits the choices of the one that it was found from, needed or not.
  void simplify(Path& test) {
    Choices read;
    for (const Reading& reading : test.readings) {
      if (const auto chosen = test.choices.find(reading.input); chosen != test.choices.end())
        read.insert(*chosen);
    }
    test.choices = read;
    for (const auto& [input, value] : read) {
      if (means_.inputs[input].is_shared || !has_time()) continue;
      Choices fewer = test.choices;
      fewer.erase(input);
      Path plainer = run(fewer);
      if (plainer.readings.size() <= test.readings.size()) replace(test, std::move(plainer));
    }
  }

  // Zeros would hide which number goes where, and what arithmetic is done on it.
  void vary_numbers(Path& test) {
    Choices varied = test.choices;
    Word next = 0;
    for (const Term* term : free_inputs(test)) {
      const Reading& reading = test.readings[term->reading];
      const Input& input = means_.inputs[reading.input];
      const bool is_data = input.source <= Source::result || input.source == Source::field ||
                           input.source == Source::item;
      if (!is_data || !reading.is_used || reading.form != Shape::Form::number ||
          reading.value != 0 || input.is_shared) {
        continue;
      }
      ++next;
      varied[reading.input] =
          input.kind == Kind::float_ ? to_word(static_cast<Float>(next) + 0.5) : next;
    }
    if (next > 0) replace(test, run(varied));
  }

  Means means_;
  Agreement agreement_;
  std::vector<Path> tests_;
  std::vector<int> visitors_;
  std::uint64_t deadline_ = 0;
};

}  // namespace

std::vector<int> count_visitors(const std::vector<Path>& paths, const Code& code) {
  std::vector<int> visitors(code.steps().size());
  for (const Path& path : paths) count(visitors, path, 1);
  return visitors;
}

void drop_redundant(std::vector<Path>& paths, const Code& code) {
  std::vector<int> visitors = count_visitors(paths, code);
  for (const bool traps : {true, false}) {
    for (auto path = paths.rbegin(); path != paths.rend(); ++path) {
      const auto is_needed = [&](StepId step) {
        return visitors[step] == 1 && is_counted(code[step]);
      };
      if (path->traps() != traps || std::ranges::any_of(path->steps, is_needed)) continue;
      count(visitors, *path, -1);
      path->steps.clear();
    }
  }
  std::erase_if(paths, [](const Path& path) { return path.steps.empty(); });
}

std::vector<Path> find_suite(const Means& means) { return Suite(means).find(); }

}  // namespace jitcode::scaffold
