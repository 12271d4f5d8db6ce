#include <jitcode/tools/scaffold/search.hpp>

#include <algorithm>
#include <memory>

#include <absl/container/flat_hash_set.h>

namespace jitcode::scaffold {
namespace {

// In Pathfinder::work. The search ends once this much has brought nothing new.
constexpr std::uint64_t kPatience = 20'000;
constexpr std::uint64_t kPatiencePerStep = 1'000;
constexpr std::uint64_t kMostPatience = 1'500'000;
constexpr std::uint64_t kPatiencesInAll = 12;

constexpr int kMostRepairs = 120;
constexpr int kMostEscapes = 6;
constexpr int kAimsAtOneFork = 3;
constexpr std::size_t kLeadsPerTurn = 24;

// A turn that only leads towards new ops waits for this many tries of one that is new itself.
constexpr std::uint32_t kDetour = 2;

using SharedPath = std::shared_ptr<const Path>;

class Search {
 public:
  Search(const Means& means, Agreement* agreement)
      : means_(means),
        agreement_(agreement),
        is_covered_(means.code.steps().size()),
        is_touched_(is_covered_),
        patience_(means.effort *
                  std::min(kMostPatience, kPatience + (kPatiencePerStep * is_covered_.size()))) {}

  std::vector<Path> run(const std::vector<Path>& known) && {
    for (const Path& path : known) {
      if (path.end == Path::End::finished) cover(path);
      add_leads(std::make_shared<const Path>(path));
    }
    note_progress();
    const std::uint64_t start = work();
    if (known.empty()) pursue({});
    while (work() - last_progress_ < patience_ && work() - start < kPatiencesInAll * patience_) {
      Turn* const turn = best_turn();
      if (turn == nullptr) break;
      try_turn(*turn);
    }
    for (Path& path : trapped_) {
      if (is_new(path, is_covered_) && is_admitted(path)) found_.push_back(std::move(path));
    }
    return std::move(found_);
  }

 private:
  struct Lead {
    SharedPath path;
    const Fork* fork = nullptr;
  };

  // The forks of all runs that go from one step to another.
  struct Turn {
    StepId to = kNone;
    std::uint32_t tries = 0;
    std::vector<Lead> leads;
  };

  [[nodiscard]] std::uint64_t work() const { return means_.pathfinder.work() + solving_; }
  [[nodiscard]] const Choices& fixed() const {
    return agreement_ != nullptr ? agreement_->shared() : nothing_fixed_;
  }
  std::size_t pick(std::size_t count) { return means_.random() % count; }
  bool is_admitted(const Path& path) { return agreement_ == nullptr || agreement_->admit(path); }

  [[nodiscard]] bool is_new(const Path& path, const std::vector<bool>& old) const {
    return std::ranges::any_of(
        path.steps, [&](StepId step) { return !old[step] && is_counted(means_.code[step]); });
  }

  void cover(const Path& path) {
    for (const StepId step : path.steps) is_covered_[step] = true;
  }

  void note_progress() {
    last_progress_ = work();
    is_promising_.clear();
    for (StepId step = 0; step < is_covered_.size(); ++step) {
      is_promising_.push_back(!is_covered_[step] && is_counted(means_.code[step]) &&
                              !means_.code.is_dead(step));
    }
    means_.code.mark_ancestors(is_promising_);
  }

  void add_leads(const SharedPath& path) {
    routes_.insert(path->routes.begin(), path->routes.end());
    for (const Fork& fork : path->forks) {
      if (fork.to == kNone || !routes_.insert(fork.route).second) continue;
      const auto [number, is_first] =
          turn_numbers_.try_emplace(std::pair(fork.from, fork.to), turns_.size());
      if (is_first) turns_.push_back({fork.to});
      std::vector<Lead>& leads = turns_[number->second].leads;
      (leads.size() < kLeadsPerTurn ? leads.emplace_back() : leads[pick(leads.size())]) = {path,
                                                                                           &fork};
    }
  }

  Turn* best_turn() {
    const auto cost = [&](const Turn& turn) {
      return turn.tries + (is_covered_[turn.to] ? kDetour : 0);
    };
    Turn* best = nullptr;
    for (Turn& turn : turns_) {
      if (!turn.leads.empty() && is_promising_[turn.to] &&
          (best == nullptr || cost(turn) < cost(*best))) {
        best = &turn;
      }
    }
    return best;
  }

  std::optional<Choices> solve_for(const Path& path, std::span<const Condition> goals) {
    std::optional<Choices> choices = solve(path, goals, means_.inputs, fixed(), means_.random);
    solving_ += (1 + (path.terms.size() / 16)) * (choices ? 1 : 20);
    return choices;
  }

  // If the way there rules the turn out, another way may be found by aiming at the turn alone.
  std::optional<Choices> take(const Path& path, const Fork& fork, bool by_any_way) {
    std::vector goals(path.conditions.begin(), path.conditions.begin() + fork.conditions);
    goals.push_back(fork.goal);
    std::optional<Choices> choices = solve_for(path, goals);
    return choices || !by_any_way ? choices : solve_for(path, std::span(goals).last(1));
  }

  // Other inputs can mean other items and objects, so it may take more than one go to get there.
  void try_turn(Turn& turn) {
    const auto chosen =
        turn.tries++ == 0
            ? std::ranges::min_element(turn.leads, {},
                                       [](const Lead& lead) { return lead.fork->conditions; })
            : turn.leads.begin() + static_cast<std::ptrdiff_t>(pick(turn.leads.size()));
    Lead lead = *chosen;
    turn.leads.erase(chosen);
    const Fork aim = *lead.fork;
    for (int aims = 0; aims < kAimsAtOneFork; ++aims) {
      const std::optional<Choices> choices = take(*lead.path, *lead.fork, !is_covered_[aim.to]);
      if (!choices) return;
      lead.path = pursue(*choices);
      const auto again = std::ranges::find_if(lead.path->forks, [&](const Fork& fork) {
        return fork.from == aim.from && fork.to == aim.to;
      });
      if (is_covered_[aim.to] || again == lead.path->forks.end()) return;
      lead.fork = &*again;
    }
  }

  // Runs, and gives each op that is blocked what it needs.
  Path run_and_repair(const Choices& choices) {
    Path path = means_.pathfinder.run(choices, fixed());
    for (int repairs = 0; repairs < kMostRepairs && path.end != Path::End::finished; ++repairs) {
      std::optional<Choices> repaired;
      if (path.end == Path::End::blocked) repaired = solve_for(path, path.conditions);
      if (!repaired && path.way_round != kNone)
        (repaired = path.choices).value()[path.way_round] = 1;
      if (!repaired) break;
      path = means_.pathfinder.run(*repaired, fixed());
    }
    return path;
  }

  // A run that reached new ops counts only if it can be brought to an end.
  SharedPath pursue(Choices choices) {
    for (int escapes = 0;; ++escapes) {
      const auto path = std::make_shared<const Path>(run_and_repair(choices));
      add_leads(path);
      if (!is_new(*path, is_covered_)) return path;
      if (path->end == Path::End::finished) {
        if (!is_admitted(*path)) return path;
        found_.push_back(*path);
        cover(*path);
        note_progress();
        return path;
      }
      if (path->traps() && is_new(*path, is_touched_)) {
        trapped_.push_back(*path);
        for (const StepId step : path->steps) is_touched_[step] = true;
      }
      std::optional<Choices> way_out =
          escapes < kMostEscapes ? escape(*path, escapes) : std::nullopt;
      if (!way_out) return path;
      choices = *std::move(way_out);
    }
  }

  // Takes another turn, as soon after the last new op as may be. Having a callee raise is the last
  // resort, since such a test shows less.
  std::optional<Choices> escape(const Path& path, int earlier_escapes) {
    std::size_t new_steps = path.steps.size();
    while (is_covered_[path.steps[new_steps - 1]] ||
           !is_counted(means_.code[path.steps[new_steps - 1]])) {
      --new_steps;
    }
    const bool may_raise = earlier_escapes >= kMostEscapes / 2;
    std::vector<std::pair<std::tuple<bool, std::size_t, std::size_t>, const Fork*>> ranked;
    for (const Fork& fork : path.forks) {
      const std::size_t lost_steps =
          new_steps - std::min<std::size_t>(new_steps, fork.steps_before);
      const std::size_t order = earlier_escapes % 2 == 0 ? ranked.size() : pick(path.forks.size());
      ranked.push_back({{fork.to == kNone && !may_raise, lost_steps, order}, &fork});
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min<std::size_t>(ranked.size(), kMostEscapes));
    for (const auto& [rank, fork] : ranked) {
      if (std::optional<Choices> choices = take(path, *fork, false)) return choices;
    }
    return std::nullopt;
  }

  Means means_;
  Agreement* agreement_;
  Choices nothing_fixed_;
  std::vector<bool> is_covered_;    // by a run that finished
  std::vector<bool> is_touched_;    // by one that trapped
  std::vector<bool> is_promising_;  // an op that is not covered can be reached from it
  std::uint64_t patience_;
  std::uint64_t last_progress_ = 0;
  std::uint64_t solving_ = 0;

  std::vector<Turn> turns_;
  absl::flat_hash_map<std::pair<StepId, StepId>, std::size_t> turn_numbers_;
  absl::flat_hash_set<Word> routes_;  // that were taken, or are leads
  std::vector<Path> found_;
  std::vector<Path> trapped_;
};

}  // namespace

std::vector<Path> search(const Means& means, const std::vector<Path>& known, Agreement* agreement) {
  return Search(means, agreement).run(known);
}

}  // namespace jitcode::scaffold
