#include <jitcode/tools/fuzz/plan.hpp>

#include <algorithm>

#include <jitcode/tools/fuzz/idioms.hpp>
#include <jitcode/tools/fuzz/op_patterns.hpp>
#include <jitcode/tools/fuzz/pattern.hpp>

namespace jitcode::fuzz {
namespace {

using Choices = std::initializer_list<std::uint64_t>;

std::uint64_t one_of(Dice& dice, Choices choices) { return dice.pick(std::span(choices)); }

// Parameters are of the sorts that the code is going to want, since an optimiser cannot know them.
std::vector<const Sort*> wanted_sorts(const Plan& plan, Dice& dice) {
  std::vector<const Sort*> sorts = {find_sort("i"), find_sort("trips"), find_sort("Node")};
  for (const std::string& pattern : plan.vocabulary) {
    for_each_hole(
        choose(pattern, dice), [](std::string_view /*text*/) {},
        [&](const Hole& hole) {
          const Sort* const sort = find_sort(hole.name);
          if (sort != nullptr && sort->has_constants() && (hole.mode == 0 || hole.mode == '%'))
            sorts.push_back(sort);
        });
  }
  return sorts;
}

void add_jitcodes(Plan& plan, Dice& dice) {
  const std::vector<const Sort*> sorts = wanted_sorts(plan, dice);
  const auto make_signature = [&](std::uint64_t parameters) {
    Callee callee;
    if (plan.is_recursive) callee.parameters.push_back(find_sort("depth"));
    while (parameters-- > 0) callee.parameters.push_back(dice.pick(sorts));
    callee.result = find_sort(choose("{i|i|i|i|i|Node|Node|maybe|f|}", dice));
    return callee;
  };
  for (std::uint64_t count = one_of(dice, {0, 0, 1, 1, 1, 2, 2, 3}); count > 0; --count)
    plan.jitcodes.push_back(make_signature(dice.below(4)));
  if (dice.percent(15)) {
    Callee method = make_signature(dice.below(2));
    method.parameters.push_back(find_sort("Node"));
    method.is_method = true;
    const auto at = static_cast<std::ptrdiff_t>(dice.below(plan.jitcodes.size() + 1));
    plan.jitcodes.insert(plan.jitcodes.begin() + at, one_of(dice, {1, 2, 2}), method);
  }
  for (std::size_t index = 0; index < plan.jitcodes.size(); ++index)
    plan.jitcodes[index].name = 'f' + std::to_string(index);
  plan.jitcodes.push_back(make_signature(2 + dice.below(5)));
  plan.jitcodes.back().name = "main";
}

}  // namespace

std::string any_pattern(const Plan& plan, Dice& dice) {
  while (true) {
    std::string pattern;
    switch (dice.below(3)) {
      case 0: pattern = pattern_of(static_cast<Op>(dice.below(kOpCount)), dice); break;
      case 1: pattern = pattern_of(dice.pick(frequent_ops()), dice); break;
      default: pattern = dice.pick(idioms());
    }
    if (!pattern.empty() && (plan.uses_stubs || pattern.find("<JitCode") == std::string::npos))
      return pattern;
  }
}

Plan make_plan(Dice& dice) {
  Plan plan = {.is_recursive = dice.percent(20),
               .uses_stubs = dice.percent(40),
               .calls_upwards_left = 2,
               .structure_chance = one_of(dice, {5, 20, 20, 35}),
               .call_chance = one_of(dice, {10, 20, 35}),
               .observation_chance = one_of(dice, {30, 70, 100}),
               .constant_chance = one_of(dice, {5, 20, 40}),
               .recklessness = one_of(dice, {0, 0, 0, 10, 40})};
  for (std::uint64_t count = 2 + dice.below(7); count > 0; --count)
    plan.vocabulary.push_back(any_pattern(plan, dice));
  if (dice.percent(40))
    std::ranges::move(patterns_on_one_place(dice), std::back_inserter(plan.vocabulary));
  add_jitcodes(plan, dice);
  return plan;
}

}  // namespace jitcode::fuzz
