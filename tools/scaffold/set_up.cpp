#include <jitcode/tools/scaffold/set_up.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <jitcode/tools/scaffold/layout.hpp>
#include <jitcode/tools/scaffold/values.hpp>

namespace jitcode::scaffold {
namespace {

using Declared = Hierarchy::Declared;

std::string bind_line(std::string_view what, const Literal& value) {
  return (Directive(".bind ") << what << " = " << value).str();
}

std::string declare(const Values::Object& object) {
  return (Directive(".object ") << object.name << " = " << object.value).str();
}

std::string signature_of(const Instruction& call) {
  std::vector<std::string_view> kinds;
  for (const Kind kind : kValueKinds)
    kinds.insert(kinds.end(), arguments_of(call)[kind], name_of(kind));
  return fmt::format("({}) -> {}", fmt::join(kinds, ", "), name_of(info(call.op).result));
}

class Writer {
 public:
  Writer(const Code& code, const Inputs& inputs, const std::vector<Path>& tests)
      : code_(&code),
        program_(&code.program()),
        inputs_(&inputs),
        tests_(&tests),
        facts_(inputs, tests),
        names_(code.program()),
        hierarchy_(code, inputs, facts_, names_),
        values_(code, inputs, facts_, hierarchy_, names_) {}

  SetUp write() && {
    const std::string bindings = bind_constants();
    set_up_.tests.resize(tests_->size());
    for (std::uint32_t test = 0; test < tests_->size(); ++test) add_test(test);
    for (const Declared* type : hierarchy_.types()) declare_type(*type);
    for (const TypeId type : values_.raw_structs()) declare_raw(program_->types[type]);
    bind_descrs();
    for (const Callee& callee : callees_) add_stub(callee);
    for (const std::string_view function : values_.functions()) {
      if (std::ranges::count(callees_, function, &Callee::name) == 0)
        set_up_.callees += fmt::format(".stub {}\n", spell_name(function));
    }

    for (const Values::Object& token : values_.tokens()) set_up_.tokens += declare(token);
    for (const Values::Object& object : values_.objects()) {
      (object.test == kNone ? set_up_.constants : set_up_.tests[object.test].objects) +=
          declare(object);
      for (std::uint32_t test = 0; test < tests_->size(); ++test) {
        if (object.test == kNone || object.test == test)
          set_up_.tests[test].watched.push_back(object.name);
      }
    }
    set_up_.constants += bindings;
    return std::move(set_up_);
  }

 private:
  struct Outcome {
    bool raises = false;
    std::optional<Literal> value;
    std::string text;
    bool is_own = false;  // it names an object of its test
  };

  struct Callee {
    std::string_view name;
    const StubCall* first_call = nullptr;
    bool hides_code = false;
    std::map<std::uint32_t, std::vector<Outcome>> outcomes;  // by test
  };

  [[nodiscard]] std::string site_of(const Step& step, std::uint32_t operand) const {
    return program_->site_of({step.position.jitcode, step.position.offset, operand});
  }

  // A constant is bound by its text if it is only passed on, and then one line serves all such.
  std::string bind_constants() {
    std::string by_text;
    std::set<std::uint32_t> texts;
    std::map<std::uint32_t, Literal> by_site;
    for (const auto& [constant, type] : hierarchy_.checked()) {
      const std::uint32_t unknown = (*inputs_)[constant].key;
      const Unknown& site = program_->unknowns[unknown];
      const Step& step = (*code_)[code_->at({site.jitcode, site.offset})];
      by_site[unknown] = named(type->name + (step.op == Op::int_between ? ".min" : ""));
      if (step.op == Op::int_between) by_site[step.values[2].unknown] = named(type->name + ".max");
    }
    for (const Reading& reading : facts_.parts({})) {
      const Input& input = (*inputs_)[reading.input];
      if (input.source != Source::constant) continue;
      const std::uint32_t pooled = program_->unknowns[input.key].constant;
      const std::string& text = program_->bytecode.constants.text(pooled);
      const Thing own = {kNone, reading.input};
      if (input.kind != Kind::ref || !text.starts_with("<* struct ") ||
          reading.value != identity_of(reading.input) || facts_.has(own, Trait::is_examined) ||
          facts_.references(own) > 1 ||
          (input.shape.type != nullptr && !text.starts_with("<* struct rpy_"))) {
        by_site.try_emplace(input.key, values_.of(kNone, reading));
      } else if (texts.insert(pooled).second) {
        by_text += bind_line("$" + text, values_.of_alike(reading));
      }
    }
    for (const auto& [unknown, value] : by_site)
      by_text += bind_line(program_->site_of(program_->unknowns[unknown]), value);
    return by_text;
  }

  void add_test(std::uint32_t test) {
    std::map<InputId, const Reading*> roots;
    for (const Reading& reading : facts_.parts({test, kNone})) {
      roots[reading.input] = &reading;
      if ((*inputs_)[reading.input].source == Source::argument)
        set_up_.tests[test].arguments.push_back(values_.of(test, reading));
    }
    for (const StubCall& call : (*tests_)[test].calls) {
      auto callee = std::ranges::find(callees_, call.name, &Callee::name);
      if (callee == callees_.end()) callee = callees_.insert(callee, {call.name, &call});
      callee->hides_code = callee->hides_code || call.hides_code;

      Outcome outcome = {call.raises};
      if (call.value != kNone) outcome.value = values_.of(test, *roots.at(call.value));
      Directive text("");
      add_outcome(text, outcome);
      outcome.text = text.str();
      outcome.is_own = outcome.value && names_object_of(test, *outcome.value);
      callee->outcomes[test].push_back(std::move(outcome));
    }
  }

  [[nodiscard]] bool names_object_of(std::uint32_t test, const Literal& value) const {
    const auto is_it = [&](const Values::Object& object) {
      return object.test == test && object.name == value.name;
    };
    return (value.form == Literal::Form::name && std::ranges::any_of(values_.objects(), is_it)) ||
           std::ranges::any_of(value.items,
                               [&](const Literal& item) { return names_object_of(test, item); });
  }

  static void add_outcome(Directive& directive, const Outcome& outcome) {
    directive << (outcome.raises ? " raises" : " returns");
    if (outcome.value) directive << " " << *outcome.value;
  }

  // What most tests want of it.
  static const Outcome* usual_outcome(const Callee& callee) {
    std::map<std::string_view, int> counts;
    const Outcome* usual = nullptr;
    const auto rank = [&](const Outcome& outcome) {
      return std::pair(!outcome.raises, counts[outcome.text]);
    };
    for (const auto& [test, outcomes] : callee.outcomes) {
      const Outcome& first = outcomes.front();
      ++counts[first.text];
      if (!first.is_own && (usual == nullptr || rank(first) > rank(*usual))) usual = &first;
    }
    return callee.hides_code ? nullptr : usual;
  }

  void add_stub(const Callee& callee) {
    const std::string name = spell_name(callee.name);
    const Instruction& call = *(*code_)[callee.first_call->step].instruction;
    if (const std::optional<Int> jitdriver = jitdriver_of(program_->bytecode, call))
      set_up_.callees += fmt::format(".portal {} = {}\n", *jitdriver, name);
    const Outcome* const usual = usual_outcome(callee);
    if (usual != nullptr) {
      Directive stub(".stub " + name);
      if (usual->value) add_outcome(stub, *usual);
      set_up_.callees += (stub << "  # " << signature_of(call)).str();
    }
    for (const auto& [test, all] : callee.outcomes) {
      std::span<const Outcome> outcomes = all;
      while (outcomes.size() > 1 && outcomes.back().text == outcomes[outcomes.size() - 2].text)
        outcomes = outcomes.first(outcomes.size() - 1);
      if (usual != nullptr && outcomes.size() == 1 && outcomes[0].text == usual->text) continue;
      Directive given(".given " + name, kIndent);
      for (const Outcome& outcome : outcomes) {
        if (&outcome != outcomes.data()) given << " then";
        add_outcome(given, outcome);
      }
      set_up_.tests[test].givens += given.str();
    }
  }

  void declare_type(const Declared& type) {
    const auto filled = [&](std::string start, MemberId member) {
      const auto slot = type.slots.find(member);
      if (slot == type.slots.end()) return start;
      Directive line(start + " = ", kIndent);
      const std::string text = (line << values_.of(slot->second.test, slot->second.reading)).str();
      return text.substr(kIndent, text.size() - kIndent - 1);
    };
    std::vector<std::string> members;
    for (MemberId id = 0; id < code_->members().size(); ++id) {
      const Member& member = code_->members()[id];
      const std::string& name = hierarchy_.name_of(id);
      const std::string scalar = fmt::format(": {}", name_of(widest_scalar(member.kind)));
      if (member.owner != type.owner || member.owner == kNone) {
        if (type.slots.contains(id)) members.push_back(filled(name, id));
      } else if (!member.is_slot) {
        members.push_back(name + scalar);
      } else if (type.is_class) {
        members.push_back(filled("slot " + name + (member.kind == Kind::int_ ? "" : scalar), id));
      }
    }
    Directive declaration((type.is_class ? ".class " : ".struct ") + type.name);
    if (type.base != nullptr) declaration << " : " << type.base->name;
    set_up_.types += declaration.add_members(members).str();
  }

  // With the layout that the search ran on.
  void declare_raw(const Type& type) {
    std::vector<std::string> members;
    for (const Field& field : type.fields) {
      const std::uint32_t end = &field == &type.fields.back() ? type.size : (&field + 1)->offset;
      const std::size_t words = (end - field.offset) / sizeof(Word);
      const bool is_float = std::ranges::any_of(code_->members(), [&](const Member& member) {
        return member.kind == Kind::float_ && member.name == field.name &&
               code_->owners()[member.owner].name == type.name;
      });
      members.push_back(fmt::format("{}: {}{}", spell_name(field.name), is_float ? "f64" : "i64",
                                    words == 1 ? "" : fmt::format("[{}]", words)));
    }
    set_up_.types += Directive(".raw " + spell_name(type.name)).add_members(members).str();
  }

  // A FieldDescr finds its field by name, unless that had to be changed.
  void bind_member(const Step& step, const Step::DescrUse& use) {
    const Member& member = code_->members()[use.member];
    const Declared* const type = hierarchy_.declaring(member.owner);
    if (type == nullptr || (member.is_slot && !type->is_class)) return;
    const std::string& name = hierarchy_.name_of(use.member);
    const std::string_view stated = std::get<FieldDescr>(*use.descr).name;
    if (("." + code_->owners()[member.owner].name).ends_with("." + type->name) &&
        (stated == name || stated == "inst_" + name || stated == "cls_" + name)) {
      return;
    }
    set_up_.descrs += bind_line(site_of(step, use.operand),
                                named(type->name + (member.is_slot ? "_vtable." : ".") + name));
  }

  void bind_descrs() {
    for (const Reading& reading : facts_.parts({})) {
      const Input& input = (*inputs_)[reading.input];
      if (input.source != Source::made_class) continue;
      set_up_.descrs += bind_line(program_->bytecode.descrs.text(input.key),
                                  named(hierarchy_.name_of(facts_.target(kNone, reading))));
    }
    for (const Step& step : code_->steps()) {
      for (const Step::DescrUse& use : step.descrs) {
        if (use.member != kNone) bind_member(step, use);
      }
    }
  }

  const Code* code_;
  const Program* program_;
  const Inputs* inputs_;
  const std::vector<Path>* tests_;
  Facts facts_;
  Names names_;
  Hierarchy hierarchy_;
  Values values_;

  std::vector<Callee> callees_;
  SetUp set_up_;
};

}  // namespace

SetUp write_set_up(const Code& code, const Inputs& inputs, const std::vector<Path>& tests) {
  return Writer(code, inputs, tests).write();
}

}  // namespace jitcode::scaffold
