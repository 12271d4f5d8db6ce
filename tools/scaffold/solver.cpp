#include <jitcode/tools/scaffold/solver.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include <boost/container/static_vector.hpp>
#include <boost/range/algorithm/unique.hpp>
#include <boost/range/algorithm_ext/erase.hpp>

namespace jitcode::scaffold {
namespace {

constexpr int kRounds = 4;
constexpr int kMovesPerRound = 10;
constexpr int kVisitsPerMove = 48;

constexpr Word kMostInt = std::numeric_limits<Int>::max();
constexpr Word kMinusOne = ~Word{0};

using Guesses = boost::container::static_vector<Word, 64>;
using Words = std::array<Word, 3>;

// Rather than invert each op, it guesses what would invert any, and tries the op on each guess.
void guess_ints(Guesses& guesses, Word wanted, Word current, Word other) {
  const Word shift = other % 64;
  guesses.insert(guesses.end(),
                 {other, other + 1, other - 1, wanted - other, wanted + other, other - wanted,
                  wanted ^ other, wanted * other, (current & ~other) | wanted, wanted << shift,
                  wanted >> shift, evaluate(Op::int_floordiv, {wanted, other})});
}

void guess_floats(Guesses& guesses, Float wanted, Float other) {
  for (const Float guess : {other, other + 1, other - 1, other * 2, other / 2, wanted - other,
                            wanted + other, other - wanted, wanted * other, wanted / other}) {
    if (!std::isnan(guess)) guesses.push_back(to_word(guess));
  }
}

// Smaller is easier to read, and a negative number is less likely to be a good index or length.
Word oddness(Word value, Kind kind) {
  if (kind == Kind::float_)
    return value == 0 ? 0 : to_word(std::popcount(value << 12)) + (value >> 62) + 1;
  return from_word<Int>(value) < 0 ? (~value * 2) | 1024 : value;
}

class Solver {
 public:
  Solver(const Path& path, std::span<const Condition> goals, const Inputs& inputs,
         const Choices& fixed, Random& random)
      : path_(&path), goals_(goals), inputs_(&inputs), fixed_(&fixed), random_(&random) {
    for (const Condition& goal : goals) term_count_ = std::max(term_count_, goal.term + 1);
  }

  std::optional<Choices> solve() {
    for (int round = 0; round < kRounds; ++round) {
      values_.clear();
      for (TermId term = 0; term < term_count_; ++term) values_.push_back(term_at(term).value);
      for (int move = 0; move < kMovesPerRound; ++move) {
        const auto failing = std::ranges::find_if(
            goals_.rbegin(), goals_.rend(),
            [&](const auto& goal) { return !goal.holds_for(values_[goal.term]); });
        if (failing == goals_.rend()) return choices();
        is_tidy_ = round == 0 && move < kMovesPerRound / 2;
        visits_ = 0;
        if (!meet(*failing)) shake(failing->term);
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] const Term& term_at(TermId term) const { return path_->terms[term]; }
  [[nodiscard]] InputId input_of(const Term& term) const {
    return path_->readings[term.reading].input;
  }
  [[nodiscard]] bool is_variable(TermId term) const {
    return term != kNone && term_at(term).form != Term::Form::constant;
  }
  std::size_t pick(std::size_t count) { return (*random_)() % count; }

  [[nodiscard]] Words operands_of(const Term& term) const {
    Words words{};
    for (std::size_t at = 0; at < words.size() && term.operands[at] != kNone; ++at)
      words[at] = values_[term.operands[at]];
    return words;
  }

  [[nodiscard]] Choices choices() const {
    Choices changed = path_->choices;
    for (TermId id = 0; id < term_count_; ++id) {
      const Term& term = term_at(id);
      if (term.form == Term::Form::input && values_[id] != term.value)
        changed[input_of(term)] = values_[id];
    }
    return changed;
  }

  bool meet(const Condition& goal) {
    if (goal.is_equal) return push(goal.term, goal.value);
    Guesses guesses = {goal.value + 1, goal.value + 2 + pick(8)};
    add_reachable(guesses, goal.term);
    return std::ranges::any_of(
        guesses, [&](Word guess) { return guess != goal.value && push(goal.term, guess); });
  }

  // Changes one input so that the term has this value, as far as one look at each op can tell.
  bool push(TermId id, Word wanted) {
    const Term& term = term_at(id);
    if (term.form == Term::Form::input) return assign(id, wanted);
    if (term.form == Term::Form::constant || ++visits_ > kVisitsPerMove) return false;
    const std::size_t count = term.operands.size();
    const std::size_t first = is_tidy_ ? 0 : pick(count);
    for (std::size_t turn = 0; turn < count; ++turn) {
      const std::size_t at = (first + turn) % count;
      if (!is_variable(term.operands[at])) continue;
      for (const Word guess : inverses(term, at, wanted)) {
        if (push(term.operands[at], guess)) return true;
      }
    }
    return false;
  }

  bool assign(TermId id, Word value) {
    const InputId input = input_of(term_at(id));
    if (fixed_->contains(input) || !inputs_->allows(input, value)) return false;
    values_[id] = value;
    for (++id; id < term_count_; ++id) {
      const Term& term = term_at(id);
      if (term.form == Term::Form::operation) values_[id] = evaluate(term.op, operands_of(term));
    }
    return true;
  }

  static Kind kind_of_operands(const Term& term) { return info(term.op).parameters().back().kind; }

  // Values for one operand that give the term this value.
  Guesses inverses(const Term& term, std::size_t at, Word wanted) {
    const Kind kind = kind_of_operands(term);
    Words words = operands_of(term);
    const Word current = words[at];
    Guesses guesses = {0, wanted};
    if (kind == Kind::float_) {
      constexpr Float kInfinity = std::numeric_limits<Float>::infinity();
      for (const Float guess :
           {1.0, -1.0, 0.5, 1e300, kInfinity, -kInfinity, std::nan(""), -from_word<Float>(wanted),
            static_cast<Float>(from_word<Int>(wanted))})
        guesses.push_back(to_word(guess));
      guess_floats(guesses, from_word<Float>(wanted), from_word<Float>(words[at == 0 ? 1 : 0]));
    } else {
      guesses.insert(guesses.end(),
                     {1, kMinusOne, current + 1, current - 1, 0 - wanted, ~wanted, 2 + pick(14),
                      kMostInt, ~kMostInt, evaluate(Op::cast_float_to_int, {wanted})});
      for (std::size_t other = 0; other < words.size(); ++other) {
        if (other != at && term.operands[other] != kNone)
          guess_ints(guesses, wanted, current, words[other]);
      }
    }
    add_reachable(guesses, term.operands[at]);

    const auto misses = [&](Word guess) {
      words[at] = guess;
      return guess == current || evaluate(term.op, words) != wanted;
    };
    boost::remove_erase_if(guesses, misses);
    put_in_order(guesses, kind);
    return guesses;
  }

  // A pointer is rather an object than NULL.
  void put_in_order(Guesses& guesses, Kind kind) {
    std::ranges::sort(guesses, {}, [&](Word guess) {
      return std::tuple(inputs_->with_identity(guess) == kNone, oddness(guess, kind), guess);
    });
    boost::erase(guesses, boost::unique<boost::return_found_end>(guesses));
    if (!is_tidy_ && guesses.size() > 1 && pick(2) == 0)
      std::swap(guesses[0], guesses[pick(guesses.size())]);
  }

  // Some values that the term is sure to be able to take, as `x & 4` can take 4 but not 1.
  void add_reachable(Guesses& guesses, TermId id) const {
    const Term& term = term_at(id);
    if (term.form == Term::Form::input && (*inputs_)[input_of(term)].is_pointer())
      guesses.push_back(identity_of(input_of(term)));
    if (term.form != Term::Form::operation || kind_of_operands(term) != Kind::int_) return;
    Words words = operands_of(term);
    Word& variable = words[is_variable(term.operands[0]) ? 0 : 1];
    for (const Word value : {variable + 1, variable - 1, (variable * 2) + 8, kMinusOne, kMostInt}) {
      variable = value;
      guesses.push_back(evaluate(term.op, words));
    }
  }

  // Where no one input will do, as for a product of two zeros, changes any.
  void shake(TermId id) {
    Kind kind = Kind::int_;
    while (term_at(id).form == Term::Form::operation) {
      const Term& term = term_at(id);
      kind = kind_of_operands(term);
      std::size_t at = pick(term.operands.size());
      while (!is_variable(term.operands[at])) at = (at + 1) % term.operands.size();
      id = term.operands[at];
    }
    const Word value = 1 + pick(4);
    if (is_variable(id))
      assign(id, kind == Kind::float_ ? to_word(static_cast<Float>(value)) : value);
  }

  const Path* path_;
  std::span<const Condition> goals_;
  const Inputs* inputs_;
  const Choices* fixed_;
  Random* random_;

  TermId term_count_ = 0;
  std::vector<Word> values_;
  bool is_tidy_ = true;  // it takes the plainest way, and nothing by chance
  int visits_ = 0;
};

}  // namespace

std::optional<Choices> solve(const Path& path, std::span<const Condition> goals,
                             const Inputs& inputs, const Choices& fixed, Random& random) {
  return Solver(path, goals, inputs, fixed, random).solve();
}

}  // namespace jitcode::scaffold
