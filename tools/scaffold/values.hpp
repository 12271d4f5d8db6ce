// Writes made-up inputs as values. An object is written where it is used, unless a name is needed
// to use it twice or to look at it afterwards.
#pragma once

#include <jitcode/tools/scaffold/hierarchy.hpp>

namespace jitcode::scaffold {

class Values {
 public:
  struct Object {
    std::string name;
    std::uint32_t test = kNone;  // none if it is not just one's
    Literal value;
  };

  Values(const Code& code, const Inputs& inputs, const Facts& facts, const Hierarchy& hierarchy,
         Names& names)
      : code_(&code), inputs_(&inputs), facts_(&facts), hierarchy_(&hierarchy), names_(&names) {}

  // A pointer that the run never used is NULL.
  Literal of(std::uint32_t test, const Reading& reading);

  // For all the constants with this text that are only passed on.
  Literal of_alike(const Reading& constant);

  // What has been written so far needs these.
  [[nodiscard]] const std::vector<Object>& objects() const { return objects_; }
  [[nodiscard]] const std::vector<Object>& tokens() const { return tokens_; }
  [[nodiscard]] const std::set<std::string_view>& functions() const { return functions_; }
  [[nodiscard]] const std::set<TypeId>& raw_structs() const { return raw_structs_; }

 private:
  [[nodiscard]] std::string stem_for(InputId identity) const;
  [[nodiscard]] std::vector<std::uint32_t> noted(Thing thing, Trait trait) const;
  [[nodiscard]] const std::string& class_of(Thing instance) const;
  Literal of_thing(Thing thing, Shape::Form form);
  Literal token(Thing thing);
  Literal contents(Thing thing, Shape::Form form);
  Literal instance(Thing thing);
  Literal sequence(Thing thing, const Type& type);
  Literal block(Thing thing);

  const Code* code_;
  const Inputs* inputs_;
  const Facts* facts_;
  const Hierarchy* hierarchy_;
  Names* names_;

  std::map<Thing, std::string> named_;
  std::vector<Object> objects_;
  // Objects that nothing looks into. Tests share them, by their stem and a count within the test.
  std::vector<Object> tokens_;
  std::map<std::pair<std::string, int>, std::string> token_names_;
  std::map<std::pair<std::uint32_t, std::string>, int> token_counts_;
  std::set<std::string_view> functions_;
  std::set<TypeId> raw_structs_;
};

}  // namespace jitcode::scaffold
