// The classes and structs that a scenario declares, and which of them each object is.
#pragma once

#include <jitcode/tools/scaffold/facts.hpp>
#include <jitcode/tools/scaffold/lineage.hpp>

namespace jitcode::scaffold {

class Hierarchy {
 public:
  struct SlotValue {
    std::uint32_t test = kNone;
    Reading reading;
  };

  struct Declared {
    std::string name;
    const Declared* base = nullptr;
    bool is_class = true;
    OwnerId owner = kNone;  // whose members it declares
    std::map<MemberId, SlotValue> slots;
    std::vector<Declared*> derived;
    std::vector<Thing> compared;  // the classes that it is, and that a run tells from others
  };

  // The tests that `facts` are from agree.
  Hierarchy(const Code& code, const Inputs& inputs, const Facts& facts, Names& names);

  // Each before those that derive from it.
  [[nodiscard]] const std::vector<const Declared*>& types() const { return in_order_; }

  // `object`, if nothing is asked of that class.
  [[nodiscard]] const std::string& name_of(Thing of_class) const;

  // From the constant of an `isinstance` or `except` to its class.
  [[nodiscard]] const std::map<InputId, const Declared*>& checked() const { return checked_; }

  // Null for a raw struct.
  [[nodiscard]] const Declared* declaring(OwnerId owner) const;

  // No two members of a type and its bases have the same.
  [[nodiscard]] const std::string& name_of(MemberId member) const { return member_names_[member]; }

 private:
  [[nodiscard]] std::vector<std::string> name_owners() const;
  std::map<Ancestor, Ancestor> identify_checks(std::vector<Lineage>& lineages) const;
  [[nodiscard]] std::string site_name(std::uint32_t unknown) const;
  [[nodiscard]] std::string stem_for(Thing of_class) const;
  void place(Thing of_class, const Lineage& lineage);
  [[nodiscard]] bool can_be(const Declared& type, Thing of_class) const;
  Declared& add(std::string name, Declared* base);
  void finish(Declared& type, bool is_class, std::set<std::pair<bool, std::string>> members);

  const Code* code_;
  const Inputs* inputs_;
  const Facts* facts_;
  Names* names_;

  std::deque<Declared> declared_;
  std::vector<const Declared*> in_order_;
  std::map<Ancestor, Declared*> ancestors_;
  std::map<InputId, const Declared*> checked_;
  std::map<Thing, Declared*> of_classes_;
  // By the name of the first: the types that differ only in their slots, or in being another.
  std::map<std::string, std::vector<Declared*>> variants_;
  std::vector<std::string> member_names_;
  std::string object_ = "object";
};

}  // namespace jitcode::scaffold
