#include <jitcode/tools/scaffold/facts.hpp>

#include <algorithm>

namespace jitcode::scaffold {

Facts::Facts(const Inputs& inputs, const std::vector<Path>& tests) : inputs_(&inputs) {
  for (std::uint32_t test = 0; test < tests.size(); ++test) {
    for (const Reading& reading : tests[test].readings) {
      const Input& input = inputs[reading.input];
      std::vector<Reading>& parts = parts_[{input.is_shared ? kNone : test, input.parent}];
      const auto known =
          input.is_shared ? std::ranges::find(parts, reading.input, &Reading::input) : parts.end();
      if (known != parts.end()) {
        known->is_used = known->is_used || reading.is_used;
        continue;
      }
      parts.push_back(reading);
      if (reading.form == Shape::Form::number || reading.value == 0) continue;
      ++references_[target(test, reading)];
      if (reading.form == Shape::Form::vtable) classes_.insert(target(test, reading));
    }
    // An elidable function gives one result more than once.
    std::set<InputId> given;
    for (const StubCall& call : tests[test].calls) {
      if (call.value != kNone && !given.insert(call.value).second)
        ++references_[{test, call.value}];
    }
  }
}

std::span<const Reading> Facts::parts(Thing thing) const {
  const auto found = parts_.find(thing);
  return found == parts_.end() ? std::span<const Reading>() : found->second;
}

const Reading* Facts::part(Thing thing, Source source) const {
  for (const Reading& reading : parts(thing)) {
    if ((*inputs_)[reading.input].source == source) return &reading;
  }
  return nullptr;
}

bool Facts::has(Thing thing, Trait trait) const {
  return std::ranges::any_of(
      parts(thing), [&](const Reading& reading) { return (*inputs_)[reading.input].is(trait); });
}

int Facts::references(Thing thing) const {
  const auto found = references_.find(thing);
  return found == references_.end() ? 0 : found->second;
}

std::vector<Thing> Facts::classes() const {
  std::vector<Thing> classes(classes_.begin(), classes_.end());
  std::ranges::sort(classes, {}, [](Thing thing) { return std::pair(thing.test != kNone, thing); });
  return classes;
}

Names::Names(const Program& program) {
  for (const char* word : {"null", "None", "True", "False", "inf", "nan", "raw", "raise", "as", "_",
                           "u", "result", "then"}) {
    taken_[word] = 1;
  }
  for (const auto& [name, type] : program.type_names) taken_[name] = 1;
  for (const Jitcode& jitcode : program.bytecode.jitcodes) {
    if (!jitcode.is_named_by_file()) taken_[jitcode.name] = 1;
  }
}

std::string Names::take(const std::string& wanted) {
  if (taken_.try_emplace(wanted, 1).second && !scalar_named(wanted)) return wanted;
  while (true) {
    std::string numbered = wanted + "_" + std::to_string(++taken_[wanted]);
    if (taken_.try_emplace(numbered, 1).second) return numbered;
  }
}

}  // namespace jitcode::scaffold
