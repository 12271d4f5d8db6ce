// Each input that a form takes from a slot is a parameter of its own, of which nothing is known. A
// preamble proves the types that the forms rely on, and fills the accumulators. Each exit passes
// all results to a stub.
#include <jitcode/tools/fuzz/drill.hpp>

#include <map>

#include <fmt/format.h>

#include <jitcode/runtime/value.hpp>
#include <jitcode/tools/fuzz/pattern.hpp>
#include <jitcode/tools/fuzz/recipes.hpp>
#include <jitcode/tools/fuzz/sorts.hpp>

namespace jitcode::fuzz {
namespace {

using threaded::Action;
using threaded::Form;
using Holder = Recipe::Holder;

constexpr int kDrillTests = 3;
constexpr std::size_t kFirstResult = 40;  // above the parameters

struct Thing {
  std::string name;
  std::string type;
};

struct Part {
  Form form;
  Recipe recipe;
  Thing first;  // its first input, unless any value will do
  Thing given;  // what it has to give, for the sake of a later part
  std::string member;
};

class DrillWriter {
 public:
  DrillWriter(const threaded::Sequence& sequence, Dice& dice) : dice_(&dice) {
    for (const Form& form : sequence.forms())
      parts_.push_back({form, recipe_for(form), {}, {}, fmt::format("m{}", parts_.size())});
    if (dice.percent(15)) {
      Form& missed = parts_[dice.below(parts_.size())].form;
      missed.shortcuts = static_cast<threaded::Shortcuts>(missed.shortcuts ^ (1U << dice.below(5)));
    }
  }

  std::string write() && {
    PerKind<Thing> wanted;
    for (auto part = parts_.rbegin(); part != parts_.rend(); ++part) declare(*part, wanted);
    for (const Part& part : parts_) add(part);
    if (info(parts_.back().form.op).falls_through) body_ += way_out();

    std::string text = fmt::format(
        ".class Box {{ spare: i64{} }}\n.class Crate : Box {{}}\n.array Entries {{ spare: u8{} }}\n"
        ".object box = {} {{ spare: 1{} }}\n.object entries = Entries[{{ spare: 1{} }}, {{ spare: "
        "2{} }}, {{ }}, {{ }}]\n"
        "{}.stub see\n.jitcode callee\nint_return $7\n"
        ".jitcode main\n{}{}{}goto start\nstart:\n{}{}",
        box_members_, entry_members_, choose("{Box|Crate}", *dice_), box_values_, entry_values_,
        entry_values_, objects_, proofs_, allocation_, fillers_, body_, exits_);
    for (int test = 0; test < kDrillTests; ++test) text += write_test();
    return text;
  }

 private:
  // Mostly one that does for an index.
  std::string any_value(Kind kind, Scalar scalar = Scalar::i64) {
    if (kind == Kind::ref) return choose("{box|box|entries|null}", *dice_);
    const bool is_small = kind == Kind::int_ && (scalar != Scalar::i64 || dice_->percent(75));
    return make_constant(is_small ? *find_sort("index") : widest_sort(kind), *dice_);
  }

  // Narrow ones have their top bit set at times, to show a wrong extension.
  std::string stored_value(const Part& part) {
    const Scalar scalar = part.form.scalar;
    if (!part.given.name.empty() && scalar >= Scalar::i64) return part.given.name;
    if (scalar >= Scalar::i64 || dice_->percent(60)) return any_value(kind_of(scalar), scalar);
    return std::to_string(with_type(
        scalar, []<class T>(T /*zero*/) { return static_cast<Int>(static_cast<T>(-2)); }));
  }

  std::string items_for(const Part& part) {
    std::string items = stored_value(part);
    for (int item = 1; item < 5; ++item) items += ", " + stored_value(part);
    return items;
  }

  Thing declare_holder(const Part& part, const Thing& wanted_later) {
    const std::string scalar(name_of(part.form.scalar));
    const std::string& member = part.member;
    const auto own = [&](const std::string& value, std::string type) {
      objects_ += fmt::format(".object {}_holder = {}\n", member, value);
      return Thing{member + "_holder", std::move(type)};
    };
    const Action action = part.form.action;
    if (action == Action::load_class_slot || action == Action::load_vtable_slot) {
      box_members_ += fmt::format(", slot {}: {} = {}", member, scalar, stored_value(part));
    } else if (action == Action::load_field || action == Action::store_field) {
      box_members_ += fmt::format(", {}: {}", member, scalar);
      box_values_ += fmt::format(", {}: {}", member, stored_value(part));
    }
    switch (part.recipe.holder) {
      case Holder::none:
        return part.form.op == Op::int_copy || part.form.op == Op::ref_copy ? part.given : Thing();
      case Holder::box: return {"box", "Box"};
      case Holder::vtable: return {"Box"};
      case Holder::function: return {"callee"};
      case Holder::raw: return own(fmt::format("raw {}[{}]", scalar, items_for(part)), scalar);
      case Holder::text:
        return part.form.scalar == Scalar::u32 ? own(R"(u"a\u20acbcd")", "unicode")
                                               : own(R"("a\xffbcd")", "str");
      case Holder::entries:
        entry_members_ += fmt::format(", {}: {}", member, scalar);
        entry_values_ += fmt::format(", {}: {}", member, stored_value(part));
        return {"entries", "Entries"};
      case Holder::array:
        if (action == Action::load_length &&
            (scalar_named(wanted_later.type) || wanted_later.type == "Entries"))
          return wanted_later;
        return own(fmt::format("{}[{}]", scalar, items_for(part)), scalar);
    }
    return {};
  }

  // From the last part to the first, since a later one says what an accumulator has to hold.
  void declare(Part& part, PerKind<Thing>& wanted) {
    if (part.recipe.result != Kind::void_)
      part.given = std::exchange(wanted[part.recipe.result], {});
    const bool is_accumulated =
        part.form.takes(threaded::in_accumulator(0)) && !part.recipe.inputs.empty();
    part.first = declare_holder(part, is_accumulated ? wanted[Kind::ref] : Thing());
    if (is_accumulated && !part.first.name.empty())
      wanted[kind_of_letter(part.recipe.inputs[0])] = part.first;
  }

  std::string new_result(Kind kind) {
    results_[kind].push_back(
        fmt::format("%{}{}", letter_of(kind), kFirstResult + results_[kind].size()));
    return results_[kind].back();
  }

  std::string new_parameter(Kind kind, const std::string& value) {
    std::string reg = fmt::format("%{}{}", letter_of(kind), parameters_[kind].size());
    parameters_[kind].push_back(value);
    return origins_[reg] = reg;
  }

  std::string constant_for(const Part& part, Kind kind, const std::string& value) {
    const Action action = part.form.action;
    if (action >= Action::div_by_constant && action <= Action::uint_mod_by_constant)
      return choose("${3|7|10|1000003|9223372036854775807}", *dice_);
    if (action >= Action::floor_div && action <= Action::uint_mod)
      return choose("${1|-1|-3}", *dice_);
    return '$' + (value.empty() ? any_value(kind) : value);
  }

  std::string operand(const Part& part, std::size_t position) {
    const Kind kind = kind_of_letter(part.recipe.inputs[position]);
    const bool is_holder = position == 0 || part.form.action == Action::equal_strings;
    const std::string value = is_holder ? part.first.name : "";
    if (part.form.constant_at == position) return constant_for(part, kind, value);

    const bool is_accumulated = part.form.takes(threaded::in_accumulator(position));
    std::string& accumulator = accumulators_[kind];
    const bool must_be_new = position == 0 && part.form.takes(threaded::kNoBarrier) &&
                             part.form.constant_at != 1 && part.form.action == Action::store_field;
    if (must_be_new && newest_.empty()) {
      newest_ = new_result(Kind::ref);
      allocation_ = "new_with_vtable SizeDescr(Box) -> " + newest_ + '\n';
      if (is_accumulated && accumulator.empty()) accumulator = newest_;
    }
    if (!is_accumulated) return must_be_new ? newest_ : new_parameter(kind, value);
    if (accumulator.empty()) {
      accumulator = new_result(kind);
      origins_[accumulator] = new_parameter(kind, value);
      fillers_ +=
          fmt::format("{}_copy {} -> {}\n", name_of(kind), origins_[accumulator], accumulator);
    }
    return accumulator;
  }

  void prove_type(const Part& part, const std::string& reg) {
    const std::string& parameter = origins_[reg];
    const std::string& type = part.first.type;
    if (parameter.empty() || type.empty() || part.recipe.holder == Holder::raw) return;
    proofs_ += type == "Box" ? fmt::format("getfield_gc_i {}, FieldDescr<Box.spare>", parameter)
               : part.recipe.holder == Holder::text
                   ? fmt::format("{}len {}", type, parameter)
                   : fmt::format("arraylen_gc {}, ArrayDescr({})", parameter, type);
    proofs_ += " -> %i99\n";
  }

  // Gives the register with the class of the part's input, which a guard_class just before has set.
  std::string read_class(const Part& part) {
    const Form before = &part == parts_.data() ? Form() : (&part - 1)->form;
    if (before.action == Action::load_vtable && part.form.takes(threaded::kTypeKnown) &&
        before.takes(threaded::kInAccumulators) == part.form.takes(threaded::kInAccumulators))
      return accumulators_[Kind::int_];
    const std::string object = operand(part, 0);
    prove_type(part, object);
    body_ += "guard_class " + object + " -> %i98\n";
    return "%i98";
  }

  void add(const Part& part) {
    const Recipe& recipe = part.recipe;
    const OpInfo& op = info(part.form.op);
    std::array<std::string, 3> inputs;
    const bool wants_class = recipe.text.find("{vtable}") != std::string::npos;
    const std::string vtable = wants_class ? read_class(part) : "";
    for (std::size_t at = 0; at < recipe.inputs.size() && !wants_class; ++at)
      inputs.at(at) = operand(part, at);
    if (part.form.takes(threaded::kTypeKnown)) prove_type(part, inputs[0]);
    if (op.implicit_read && op.implicit_read != kExceptionRegister) {
      proofs_ += fmt::format("{}_push {}\n", name_of(op.result), new_parameter(op.result, ""));
    } else if (op.implicit_read) {
      proofs_ += fmt::format("raise $box\ncatch_exception {0}_caught\n{0}_caught:\n", part.member);
    }
    if (recipe.text.find("{label}") != std::string::npos && !part.form.is_negated)
      exits_ += part.member + ":\n" + way_out();

    const bool makes_array = part.form.action == Action::allocate_array;
    std::string type = makes_array ? part.given.type : part.first.type;
    if (makes_array && type != "Entries" && !scalar_named(type)) type = "i64";
    body_ += makes_array && part.given.type == "str"
                 ? "newstr " + inputs[0]
                 : fmt::format(fmt::runtime(recipe.text), inputs[0], inputs[1], inputs[2],
                               fmt::arg("label", part.member), fmt::arg("member", part.member),
                               fmt::arg("kind", letter_of(kind_of(part.form.scalar))),
                               fmt::arg("type", type), fmt::arg("vtable", vtable));
    if (recipe.result != Kind::void_) {
      const std::string& result = accumulators_[recipe.result] = new_result(recipe.result);
      if (part.form.op == Op::ref_copy) origins_[result] = origins_[inputs[0]];
      if (part.form.action == Action::allocate) newest_ = result;
      body_ += " -> " + result;
    }
    body_ += '\n';
    // Laying out moves a block that raises to the end, and so negates the branch round it.
    if (part.form.is_negated) body_ += "raise $box\n" + part.member + ":\n";
  }

  std::string way_out() {
    const OpInfo& last = info(parts_.back().form.op);
    const Kind kind = last.returns ? last.returned_kind() : Kind::void_;
    return fmt::format("inline_call_irf_v <JitCode 'see'>, I[{}], R[{}], F[{}]\n{}_return{}\n",
                       fmt::join(results_[Kind::int_], ", "), fmt::join(results_[Kind::ref], ", "),
                       fmt::join(results_[Kind::float_], ", "), name_of(kind),
                       kind == Kind::void_ ? "" : " $" + any_value(kind));
  }

  // Now and then an object is of the wrong type, so that the handler leaves half way.
  std::string write_test() {
    std::vector<std::string> arguments;
    for (const Kind kind : kValueKinds) {
      for (const std::string& value : parameters_[kind])
        arguments.push_back(value.empty() || dice_->percent(4) ? any_value(kind) : value);
    }
    return fmt::format(".test main({})\n", fmt::join(arguments, ", "));
  }

  Dice* dice_;
  std::vector<Part> parts_;
  PerKind<std::vector<std::string>> parameters_;  // the value of each, unless any will do
  PerKind<std::vector<std::string>> results_;
  PerKind<std::string> accumulators_;
  std::map<std::string, std::string> origins_;  // from a register to the parameter that it holds
  std::string newest_;

  // The pieces of the text.
  std::string box_members_, box_values_, entry_members_, entry_values_, objects_;
  std::string proofs_, allocation_, fillers_, body_, exits_;
};

}  // namespace

std::string write_drill(const threaded::Sequence& sequence, Dice& dice) {
  return DrillWriter(sequence, dice).write();
}

}  // namespace jitcode::fuzz
