#include <jitcode/runtime/link/sites.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <jitcode/ir/disassembler.hpp>
#include <jitcode/ir/spelling.hpp>

namespace jitcode {
namespace {

// A site with no operand number means the operand that is most in need of a binding.
enum class Need : std::uint8_t { cannot_be_bound, gives_its_value, is_descr, is_unknown };

Need need_of(const ModuleTables& tables, const Operand& operand, Role role) {
  if (operand.form == Operand::Form::descr && role != Role::call) return Need::is_descr;
  if (operand.form != Operand::Form::constant) return Need::cannot_be_bound;
  return tables.constants[operand.index].form == Literal::Form::unknown ? Need::is_unknown
                                                                        : Need::gives_its_value;
}

class Surveyor {
 public:
  explicit Surveyor(const Linking& linking)
      : linking_(&linking),
        bytecode_(&linking.program.bytecode),
        constant_bindings_(bytecode_->constants.size()),
        descr_bindings_(bytecode_->descrs.size()) {}

  Sites survey() && {
    for (const BindingDecl& binding : linking_->declarations().bindings) index_binding(binding);
    for (const ExemptionDecl& exemption : linking_->declarations().exemptions) {
      require_jitcode(*linking_, exemption.jitcode, exemption.location);
    }
    for (number_ = 0; number_ < bytecode_->jitcodes.size(); ++number_) {
      survey_jitcode(decode(*bytecode_, bytecode_->jitcodes[number_]));
    }
    return std::move(sites_);
  }

 private:
  void set_once(const Literal*& slot, const BindingDecl& binding) const {
    if (std::exchange(slot, &binding.value) != nullptr) {
      linking_->error(binding.location, "this is bound twice", "keep one of the two lines");
    }
  }

  void index_binding(const BindingDecl& binding) {
    if (binding.site) {
      site_bindings_[require_jitcode(*linking_, binding.site->jitcode, binding.location)].push_back(
          &binding);
      return;
    }
    const bool is_constant = binding.text.starts_with('$');
    const std::uint32_t pooled =
        is_constant ? bytecode_->constants.find(std::string_view(binding.text).substr(1))
                    : bytecode_->descrs.find(binding.text);
    if (pooled != kNone) {
      set_once((is_constant ? constant_bindings_ : descr_bindings_)[pooled], binding);
      return;
    }
    // An included file may serve several dumps.
    if (binding.location.file != 0) return;
    linking_->warning(binding.location, "no op has this operand, so the binding does nothing",
                      "copy the operand's text from the dump");
  }

  void place_binding(const Listing& listing, const BindingDecl& binding, const SiteDecl& site) {
    const std::uint32_t index = listing.index_at(site.offset);
    if (index == kNone) {
      linking_->error(binding.location,
                      fmt::format("`{}` has no op at offset {}", listing.name, site.offset),
                      "`jitcode dis` shows the offsets");
      return;
    }
    const Instruction& instruction = listing.instructions[index];
    std::vector<std::uint32_t> matches;
    std::string choices;
    std::uint32_t next = 0;
    Need greatest = Need::gives_its_value;
    for_each_operand(instruction, [&](const Operand& operand, Parameter parameter) {
      const std::uint32_t number = next++;
      const Need need = need_of(*bytecode_, operand, parameter.role);
      if (need == Need::cannot_be_bound) return;
      choices += fmt::format("{}@{}.{} is {}", choices.empty() ? "" : "; ", site.offset, number,
                             format_operand(*bytecode_, listing, operand));
      if (site.operand.value_or(number) != number || need < greatest) return;
      if (std::exchange(greatest, need) < need) matches.clear();
      matches.push_back(number);
    });
    if (matches.size() == 1) {
      set_once(placed_[{site.offset, matches[0]}], binding);
    } else {
      linking_->error(binding.location,
                      matches.empty() ? fmt::format("this is no constant or descr of that {}",
                                                    info(instruction.op).name)
                                      : "say which operand this binds",
                      choices);
    }
  }

  void survey_jitcode(const Listing& listing) {
    placed_.clear();
    if (const auto bindings = site_bindings_.find(number_); bindings != site_bindings_.end()) {
      for (const BindingDecl* binding : bindings->second) {
        if (binding->site) place_binding(listing, *binding, *binding->site);
      }
    }
    makers_.assign(listing.banks.numbered()[Kind::ref], kNone);
    for (const Instruction& instruction : listing.instructions) survey_instruction(instruction);

    for (const std::vector<Case>& cases : listing.switches) {
      std::vector<std::pair<Int, std::uint32_t>> targets;
      targets.reserve(cases.size());
      for (const Case& item : cases)
        targets.emplace_back(item.key, listing.offset_of(listing.labels[item.label].target));
      linking_->program.jitcodes[number_].switches.emplace_back(targets.begin(), targets.end());
    }
  }

  void survey_instruction(const Instruction& instruction) {
    const OpInfo& op = info(instruction.op);
    const std::size_t first_constant = sites_.constants.size();
    const auto first_descr = static_cast<std::uint32_t>(sites_.descrs.size());
    Site site = {.jitcode = number_,
                 .offset = instruction.offset,
                 .op = instruction.op,
                 .arguments = arguments_of(instruction)};
    for_each_operand(instruction, [&](const Operand& operand, Parameter parameter) {
      site.parameter = parameter;
      site.location = instruction.location.at_column(operand.column);
      if (operand.form == Operand::Form::constant)
        add(site, operand, sites_.constants, constant_bindings_);
      if (operand.form == Operand::Form::descr) add(site, operand, sites_.descrs, descr_bindings_);
      ++site.operand;
    });

    const std::uint32_t subject = function_operand(instruction.op) == 1 ? 1 : 0;
    for (Site& constant : std::span(sites_.constants).subspan(first_constant)) {
      if (constant.operand == subject && sites_.descrs.size() > first_descr) {
        constant.related = static_cast<std::uint32_t>(sites_.descrs.size() - 1);
      }
    }
    track_makers(instruction, first_descr);
    if (const std::optional<Int> jitdriver = jitdriver_of(*bytecode_, instruction)) {
      sites_.jitdrivers.push_back({*jitdriver, number_, op.calls});
    }
  }

  void add(Site site, const Operand& operand, std::vector<Site>& sites,
           const std::vector<const Literal*>& by_text) const {
    site.pooled = operand.index;
    const auto placed = placed_.find({site.offset, site.operand});
    site.binding = placed != placed_.end() ? placed->second : by_text[operand.index];
    sites.push_back(site);
  }

  // A guess at which fields go with which SizeDescr. It ignores jumps, since it only decides
  // which accesses are fast.
  void track_makers(const Instruction& instruction, std::uint32_t first_descr) {
    const OpInfo& op = info(instruction.op);
    const auto is_ref_register = [&] {
      return !instruction.operands.empty() && instruction.operands[0].form == Operand::Form::reg &&
             instruction.operands[0].kind == Kind::ref;
    };
    std::uint32_t maker = is_ref_register() ? makers_[instruction.operands[0].index] : kNone;
    if (op.has(Role::size)) maker = first_descr;
    for (Site& descr : std::span(sites_.descrs).subspan(first_descr)) {
      if (descr.parameter.role == Role::field) descr.related = maker;
    }
    if (instruction.result && instruction.result->kind == Kind::ref) {
      makers_[instruction.result->index] =
          op.has(Role::size) || instruction.op == Op::ref_copy ? maker : kNone;
    }
  }

  const Linking* linking_;
  const Bytecode* bytecode_;
  Sites sites_;
  std::vector<const Literal*> constant_bindings_;
  std::vector<const Literal*> descr_bindings_;
  absl::flat_hash_map<std::uint32_t, std::vector<const BindingDecl*>> site_bindings_;

  // For the jitcode at hand.
  std::uint32_t number_ = 0;
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, const Literal*> placed_;
  std::vector<std::uint32_t> makers_;  // by ref register, the SizeDescr that made what it holds
};

}  // namespace

Sites survey_sites(const Linking& linking) { return Surveyor(linking).survey(); }

std::uint32_t require_jitcode(const Linking& linking, const std::string& name, Location location) {
  const std::uint32_t jitcode = linking.program.jitcode_index.find(name);
  if (jitcode != kNone || linking.diagnostics.is_full()) return jitcode;
  Spelling spelling(name);
  linking.program.jitcode_index.for_each_name(
      [&](const std::string& known) { spelling.consider(known); });
  linking.error(
      location, fmt::format("there is no jitcode `{}`", name),
      spelling.suggestion(fmt::format(
          "add a `.jitcode` or `.stub` of that name, or `.include ... as {}`", spell_name(name))));
  return kNone;
}

}  // namespace jitcode
