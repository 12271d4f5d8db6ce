// These holes stand for whole lines, or for none:
//
//   {block}        statements, in a scope of their own   {op}       one that holds no others
//   {loop}         the same, to be run a few times       {long_loop} ... many times
//   {try@1}        the same, whose calls are caught there  {handler}  ... with an exception caught
//   {test@1}       a conditional jump there              {out}      the end of a block around it
//   {call}         a call                                {catch}    often, a catch_exception
//   {return}       a return                              {caught}   makes sure of an exception
//   {garbage}      an allocation, to force a collection  {begin} {end}  a scope
//
// A jump to the end of a block is always valid, since its registers are forgotten there.
#include <jitcode/tools/fuzz/body_writer.hpp>

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/tools/fuzz/call_patterns.hpp>
#include <jitcode/tools/fuzz/idioms.hpp>
#include <jitcode/tools/fuzz/op_patterns.hpp>
#include <jitcode/tools/fuzz/pattern.hpp>
#include <jitcode/tools/fuzz/scope.hpp>

namespace jitcode::fuzz {
namespace {

using absl::StrAppend;
using absl::StrCat;

constexpr std::size_t kTrips = 4;
constexpr std::size_t kManyTrips = 32;
constexpr std::size_t kMostCost = 400;  // of one call, with the loops around it
constexpr std::size_t kCostOfRecursion = 150;
constexpr std::size_t kMostNesting = 6;
constexpr std::size_t kLogItems = 8;

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

class BodyWriter {
 public:
  BodyWriter(Plan& plan, std::size_t number, Dice& dice)
      : plan_(&plan), self_(&plan.jitcodes[number]), number_(number), dice_(&dice), scope_(dice) {}

  std::string write() && {
    std::vector<std::string> parameters;
    parameters.reserve(self_->parameters.size());
    for (const Sort* const sort : self_->parameters)
      parameters.push_back(format_register(scope_.add(*sort, sort->name == "depth")));
    for (Scope::Variable& parameter : scope_.from(0)) parameter.is_unread = false;
    text_ = StrCat(".jitcode ", self_->name, "(", absl::StrJoin(parameters, ", "), ")\n");
    if (dice_->below(200) == 0) scope_.use_high_refs();

    const bool is_main = self_ == &plan_->jitcodes.back();
    statements_left_ = is_main ? 3 + dice_->below(12) : dice_->below(dice_->percent(70) ? 4 : 10);
    open_block();
    while (statements_left_ > 0) write_statement();
    write_return();
    const bool is_end_reached = !blocks_.back().end_label.empty();
    close_block();
    if (is_end_reached) write_return();
    return std::move(text_);
  }

 private:
  struct Block {
    std::size_t first_variable = 0;
    std::string end_label;  // empty until something jumps there
  };

  // What the holes of one pattern have been filled with.
  struct Filled {
    std::array<std::string, Hole::kNumbers> operands;
    std::array<Register, Hole::kNumbers> registers;
    std::array<std::string, Hole::kNumbers> labels;
  };

  std::string new_label() { return StrCat("L", ++label_count_); }

  std::string& label_in(std::string& place) { return place.empty() ? place = new_label() : place; }

  void open_block() { blocks_.push_back({scope_.size()}); }

  void close_block() {
    scope_.forget_from(blocks_.back().first_variable);
    if (!blocks_.back().end_label.empty()) text_ += blocks_.back().end_label + ":\n";
    blocks_.pop_back();
  }

  void end_block() {
    observe(blocks_.back().first_variable);
    close_block();
  }

  // It has a statement even if the jitcode has all that it was to have, unless it is deep inside.
  void write_block(std::size_t trips = 1) {
    trips_ *= trips;
    open_block();
    if (statements_left_ == 0 && blocks_.size() < kMostNesting) ++statements_left_;
    for (auto count = 1 + dice_->below(3); count > 0 && statements_left_ > 0; --count)
      write_statement();
    end_block();
    trips_ /= trips;
  }

  void write_statement() {
    --statements_left_;
    self_->cost += trips_;
    if (dice_->percent(plan_->call_chance) && write_call()) return;
    if (blocks_.size() < kMostNesting && dice_->percent(plan_->structure_chance)) {
      const std::string_view structure = dice_->pick(structures());
      if (trips_ <= (contains(structure, "long_loop") ? 1 : kTrips)) return fill(structure);
    }
    fill(dice_->percent(10) ? any_pattern(*plan_, *dice_) : dice_->pick(plan_->vocabulary));
  }

  bool write_call() {
    const std::size_t reachable = plan_->is_recursive ? plan_->jitcodes.size() : number_;
    if (reachable == 0) return false;
    const std::size_t target =
        plan_->is_recursive && dice_->percent(30) ? number_ : dice_->below(reachable);
    const Callee& callee = plan_->jitcodes[target];
    // A virtual call may reach any method.
    std::size_t last = target;
    while (callee.is_method && plan_->jitcodes[last + 1].is_method) ++last;
    if (last < number_) {
      const std::size_t cost = trips_ * std::max(callee.cost, plan_->jitcodes[last].cost);
      if (cost > kMostCost) return false;
      self_->cost += cost;
      fill(call_pattern(callee, target, "%i0", *dice_));
      return true;
    }
    if (!plan_->is_recursive || trips_ > 1 || plan_->calls_upwards_left == 0) return false;
    --plan_->calls_upwards_left;
    self_->cost += kCostOfRecursion;
    fill("goto_if_not_int_gt %i0, $0, {out}\nint_sub %i0, $1 -> {9:+i}\n" +
         call_pattern(callee, target, "{9}", *dice_));
    return true;
  }

  void write_catch() {
    const bool is_in_try = !handlers_.empty();
    if (!dice_->percent(is_in_try ? 90 : 25)) return;
    if (dice_->percent(30)) text_ += "-live-\n";
    StrAppend(&text_, "catch_exception ", is_in_try ? handlers_.back() : label_out(), "\n");
  }

  void write_try(const std::string& handler) {
    handlers_.push_back(handler);
    open_block();
    if (dice_->percent(50)) write_block();
    if (!write_call() || dice_->percent(20)) fill(pattern_of(Op::raise, *dice_));
    end_block();
    handlers_.pop_back();
  }

  void write_handler() {
    const bool had_caught = std::exchange(has_caught_, true);
    open_block();
    if (dice_->percent(50)) fill("{last_exc_value -> {=Node}|last_exception -> {=vtable}}");
    write_block();
    end_block();
    has_caught_ = had_caught;
  }

  void write_return() {
    const Sort* const result = self_->result;
    if (result == nullptr) {
      observe(0);
      text_ += "void_return\n";
      return;
    }
    const std::string value = operand(*result, 0);
    observe(0);
    text_.append(name_of(result->kind)) += StrCat("_return ", value, "\n");
  }

  // Makes values that nothing has read show in the outcome.
  void observe(std::size_t first_variable) {
    PerKind<std::vector<std::string>> values;
    for (Scope::Variable& variable : scope_.from(first_variable)) {
      if (!dice_->percent(plan_->observation_chance / (variable.is_unread ? 1 : 8))) continue;
      values[variable.reg.kind].push_back(format_register(variable.reg));
    }
    if (values == decltype(values){}) return;
    if (plan_->uses_stubs) {
      text_ += "inline_call_irf_v <JitCode 'see'>";
      for (const Kind kind : kValueKinds)
        text_ += ", " + list_pattern(kind, absl::StrJoin(values[kind], ", "));
      text_ += '\n';
      return;
    }
    constexpr PerKind<const char*> kStores = {{"i $int_log", "r $ref_log", "f $float_log"}};
    constexpr PerKind<const char*> kItems = {{"i64", "ref", "f64"}};
    for (const Kind kind : kValueKinds) {
      for (const std::string& value : values[kind]) {
        StrAppend(&text_, "setarrayitem_gc_", kStores[kind], ", $", dice_->below(kLogItems), ", ",
                  value, ", ArrayDescr(", kItems[kind], ")\n");
      }
    }
  }

  std::string label_out() {
    const std::size_t outwards = dice_->percent(70) ? 0 : dice_->below(blocks_.size());
    return label_in(blocks_[blocks_.size() - 1 - outwards].end_label);
  }

  bool is_reckless() { return dice_->below(1000) < plan_->recklessness; }

  std::string operand(const Sort& wanted, char mode, Register* taken = nullptr) {
    const bool is_wrong = !wanted.is_vital() && is_reckless();
    const Sort* sort = &wanted;
    if (is_wrong) {
      const Sort* const wider = find_sort(wanted.wider);
      sort = wider != nullptr && dice_->percent(60) ? wider : &widest_sort(wanted.kind);
    }
    const bool needs_register = mode == '%' || !sort->has_constants();
    if (mode != '$' && (needs_register || !dice_->percent(plan_->constant_chance))) {
      const Register reg = scope_.read(scope_.has(*sort) ? *sort : wanted);
      if (taken != nullptr) *taken = reg;
      if (reg.kind != Kind::void_) return format_register(reg);
    }
    return '$' + make_constant(*sort, *dice_);
  }

  // Sets the registers that a pattern needs beforehand, so that nothing comes between its ops.
  void prepare(std::string_view pattern) {
    is_preparing_ = true;
    for_each_hole(
        pattern, [](std::string_view /*text*/) {},
        [&](const Hole& hole) {
          const Sort* const sort =
              hole.mode == 0 || hole.mode == '%' ? find_sort(hole.name) : nullptr;
          if (sort == nullptr || scope_.has(*sort)) return;
          if (hole.mode == '%' || !sort->has_constants() || dice_->percent(60)) fill(sort->maker);
        });
    is_preparing_ = false;
  }

  // A hole that stands for no line leaves no empty one.
  void write_text(std::string_view text) {
    text_ += text.substr(text.starts_with('\n') && text_.ends_with('\n') ? 1 : 0);
  }

  void fill(std::string_view choices) {
    const std::string pattern = choose(choices, *dice_);
    if (!is_preparing_) prepare(pattern);
    // What is set between a jump and its label must not be used afterwards; nor must a counter.
    const bool needs_scope = contains(pattern, "{@") || contains(pattern, ":!");
    if (needs_scope) open_block();
    Filled filled;
    for_each_hole(
        pattern, [&](std::string_view text) { write_text(text); },
        [&](const Hole& hole) { fill_hole(hole, filled); });
    write_text("\n");
    if (needs_scope) end_block();
  }

  void fill_hole(const Hole& hole, Filled& filled) {
    std::string& text = filled.operands.at(hole.number);
    Register& reg = filled.registers.at(hole.number);
    const Sort* const sort = find_sort(hole.name);
    if (hole.mode == '@') {
      text_ += label_in(filled.labels.at(hole.number));
    } else if (hole.name.empty()) {
      text_ += text;
    } else if (sort == nullptr) {
      write_lines(hole.name, filled);
    } else if (hole.mode == '>') {
      scope_.narrow(reg, *sort);
    } else if (hole.mode == '=' || hole.mode == '+' || hole.mode == '!') {
      reg = hole.mode == '=' ? scope_.write(*sort) : scope_.add(*sort, hole.mode == '!');
      text_ += text = format_register(reg);
    } else {
      text_ += text = operand(*sort, hole.mode, &reg);
    }
  }

  void write_lines(std::string_view name, Filled& filled) {
    const auto label = [&] {
      return label_in(filled.labels.at(static_cast<std::size_t>(name.back() - '0')));
    };
    if (name == "out") return void(text_ += label_out());
    if (name == "block") return write_block();
    if (name == "loop") return write_block(kTrips);
    if (name == "long_loop") return write_block(kManyTrips);
    if (name == "handler") return write_handler();
    if (name == "catch") return write_catch();
    if (name == "return") return write_return();
    if (name == "call") return void(write_call());
    if (name == "op") return fill(pattern_of(dice_->pick(frequent_ops()), *dice_));
    if (name == "begin") return open_block();
    if (name.starts_with("try@")) return write_try(label());
    if (name.starts_with("test@")) return write_test(label());
    if (name == "garbage") return fill("newstr ${8|40|200|600} -> {+str}");
    if (name == "end") return end_block();
    if (name == "caught" && !has_caught_ && !is_reckless())
      fill("raise {Node}\ncatch_exception {@1}\n{@1}:");
  }

  // With nothing to prepare, so that it can follow a label.
  void write_test(const std::string& label) {
    is_preparing_ = true;
    fill(branch_pattern(label, *dice_));
    is_preparing_ = false;
  }

  Plan* plan_;
  Callee* self_;
  std::size_t number_;
  Dice* dice_;
  Scope scope_;
  std::string text_;
  std::vector<Block> blocks_;
  std::vector<std::string> handlers_;
  std::size_t statements_left_ = 0;
  std::size_t trips_ = 1;  // how often the current statement runs, for one call
  std::size_t label_count_ = 0;
  bool has_caught_ = false;
  bool is_preparing_ = false;
};

}  // namespace

std::string write_jitcode(Plan& plan, std::size_t number, Dice& dice) {
  return BodyWriter(plan, number, dice).write();
}

}  // namespace jitcode::fuzz
