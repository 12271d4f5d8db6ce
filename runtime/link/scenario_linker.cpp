#include <jitcode/runtime/link/scenario_linker.hpp>

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <jitcode/ir/spelling.hpp>
#include <jitcode/runtime/link/start_linker.hpp>
#include <jitcode/runtime/trap.hpp>

namespace jitcode {
namespace {

using Form = Literal::Form;

class ScenarioLinker {
 public:
  ScenarioLinker(const Linking& linking, const DeclaredTypes& types,
                 const FunctionLinker& functions, ValueLinker& values)
      : linking_(&linking),
        program_(&linking.program),
        types_(&types),
        functions_(&functions),
        values_(&values) {}

  void link_stub(const StubDecl& declaration) {
    captures_.clear();
    check_call(declaration.call);
    StubCase stub_case = {&declaration};
    for (const auto& [raises, value] : declaration.outcomes) {
      const Kind kind = raises ? Kind::ref : Kind::void_;
      stub_case.outcomes.push_back(
          {raises, value ? values_->link(*value, kind, Datum::Form::fresh) : Datum()});
    }
    Stub& stub = program_->stubs[functions_->stub_named(declaration.call.name)];
    (declaration.test ? stub.given[*declaration.test] : stub.cases).push_back(stub_case);
  }

  // The patterns are checked in the order they will be matched, since later ones can use the
  // names that earlier ones capture.
  LinkedTest link_test(const TestDecl& test) {
    if (test.expects_diagnostic()) return {};
    LinkedTest linked = link_start(*linking_, *values_, test.call);
    captures_.clear();
    if (test.calls) {
      for (const CallDecl& call : *test.calls) check_observed(call);
    }
    if (test.pattern) check_pattern(*test.pattern);
    if (test.outcome == TestDecl::Outcome::traps) check_trap(test);
    captures_.insert("result");
    for (const HeapExpectation& expectation : test.heap) {
      if (!captures_.contains(expectation.root))
        values_->require(expectation.root, expectation.location);
      check_pattern(expectation.pattern);
    }
    return linked;
  }

 private:
  void check_observed(const CallDecl& call) {
    if (functions_->stub_named(call.name) == kNone && !linking_->diagnostics.is_full()) {
      Spelling spelling(call.name);
      for (const StubDecl& stub : linking_->declarations().stubs) spelling.consider(stub.call.name);
      linking_->error(call.location,
                      fmt::format("`{}` is no stub, so its calls are not seen", call.name),
                      spelling.suggestion("declare it with `.stub`"));
    }
    check_call(call);
  }

  void check_call(const CallDecl& call) {
    if (!call.arguments) return;
    for (const Literal& pattern : *call.arguments) check_pattern(pattern);
  }

  void check_trap(const TestDecl& test) const {
    if (std::ranges::find(kTrapNames, test.text) != kTrapNames.end()) return;
    linking_->error(test.location, fmt::format("there is no trap `{}`", test.text),
                    fmt::format("the traps are {}", fmt::join(kTrapNames, ", ")));
  }

  void check_pattern(const Literal& pattern) {
    const bool is_typed =
        !pattern.name.empty() && (pattern.form == Form::record ||
                                  (pattern.form == Form::array && !scalar_named(pattern.name)));
    const Type* const type = is_typed ? types_->require(pattern.name, pattern.location) : nullptr;
    if (pattern.form == Form::name && !captures_.contains(pattern.name))
      values_->require(pattern.name, pattern.location);
    for (const Literal& member : pattern.items) {
      if (linking_->diagnostics.is_full()) return;
      if (type != nullptr && pattern.form == Form::record &&
          program_->field_named(*type, member.field).field == nullptr) {
        linking_->error(member.location,
                        fmt::format("`{}` has no field `{}`", type->name, member.field),
                        program_->suggest_field(*type, member.field, {}));
      }
      check_pattern(member);
    }
    if (!pattern.capture.empty()) captures_.insert(pattern.capture);
  }

  const Linking* linking_;
  Program* program_;
  const DeclaredTypes* types_;
  const FunctionLinker* functions_;
  ValueLinker* values_;
  absl::flat_hash_set<std::string> captures_;
};

}  // namespace

void link_scenario(const Linking& linking, const DeclaredTypes& types,
                   const FunctionLinker& functions, ValueLinker& values) {
  ScenarioLinker linker(linking, types, functions, values);
  for (const StubDecl& stub : linking.declarations().stubs) linker.link_stub(stub);
  for (const TestDecl& test : linking.declarations().tests)
    linking.program.tests.push_back(linker.link_test(test));
}

}  // namespace jitcode
