#include <jitcode/tools/scaffold/subject.hpp>

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <jitcode/ir/callees.hpp>
#include <jitcode/ir/disassembler.hpp>
#include <jitcode/runtime/value.hpp>
#include <jitcode/tools/scaffold/layout.hpp>

namespace jitcode::scaffold {
namespace {

namespace fs = std::filesystem;

// Relative, so that the two can be moved together; unless they have only the root in common.
std::string include(const fs::path& file, const fs::path& scenario) {
  const fs::path folder = fs::absolute(scenario).parent_path();
  const fs::path whole = fs::weakly_canonical(fs::absolute(file).parent_path()) / file.filename();
  const fs::path relative = whole.lexically_relative(fs::weakly_canonical(folder));
  std::error_code absent;
  const bool is_near = !relative.native().ends_with(whole.native()) &&
                       fs::equivalent((folder / relative).lexically_normal(), file, absent);
  std::u32string bytes;
  for (const char byte : (is_near ? relative : whole).native())
    bytes += static_cast<std::uint8_t>(byte);
  return fmt::format(".include {}\n", format_string(bytes, false));
}

void include_callees(const Bytecode& dump, const std::vector<Listing>& listings,
                     const Request& request, Subject& subject) {
  JitcodeIndex index;
  for (const Listing& listing : listings) index.add(listing);
  std::vector<bool> is_included;
  is_included.reserve(listings.size());
  for (const Listing& listing : listings)
    is_included.push_back(listing.origin != JitcodeHead::Origin::library);
  std::vector<std::uint32_t> callers;
  for (std::uint32_t number = 0; number < listings.size(); ++number) {
    if (is_included[number]) callers.push_back(number);
  }
  std::string bindings;
  for (std::size_t next = 0; next < callers.size(); ++next) {
    const Listing& caller = listings[callers[next]];
    for (const Instruction& instruction : caller.instructions) {
      const std::optional<NamedCall> call = named_call(dump, instruction);
      const std::vector<std::uint32_t> fitting =
          call ? index.candidates(*call) : std::vector<std::uint32_t>();
      if (fitting.size() > 1) subject.ambiguous.insert(call->name);
      if (fitting.size() != 1 || listings[fitting[0]].origin != JitcodeHead::Origin::library)
        continue;
      const Listing& callee = listings[fitting[0]];
      // By itself, `f.2` is not taken for `f`.
      if (without_namesake_number(callee.name) != callee.name) {
        bindings += fmt::format(".bind {}@{}.0 = {}\n", spell_name(caller.name), instruction.offset,
                                spell_name(callee.name));
      }
      if (is_included[fitting[0]]) continue;
      is_included[fitting[0]] = true;
      callers.push_back(fitting[0]);
      subject.includes += include(dump.sources[callee.location.file].name, request.scenario);
    }
  }
  subject.includes += bindings;
}

// An ArrayDescr gives only an address, but the ops that use it give the kind of its items.
class ArrayUses {
 public:
  explicit ArrayUses(const Bytecode& dump) : dump_(&dump) {}

  void add(const Instruction& instruction) {
    bool stores_character = false;
    for_each_operand(instruction, [&](const Operand& operand, Parameter parameter) {
      if (operand.form == Operand::Form::constant)
        stores_character = dump_->constants.text(operand.index).starts_with('\'');
      if (operand.form != Operand::Form::descr) return;
      const DescrText& descr = dump_->descrs[operand.index];
      has_raw_text_ = has_raw_text_ || descr.name == "OS_RAW_MALLOC_VARSIZE_CHAR";
      if (descr.descr_class == DescrText::Class::interior)
        interiors_.emplace(operand.index, parameter.kind);
      if (descr.descr_class != DescrText::Class::array || !descr.type.empty()) return;
      Use& use = arrays_[operand.index];
      if (parameter.kind != Kind::void_) use.kinds.insert(parameter.kind);
      use.is_raw = use.is_raw || parameter.role == Role::raw_array;
      use.holds_characters = use.holds_characters || (stores_character && !instruction.result);
      use.is_made = use.is_made || info(instruction.op).name.starts_with("new_array");
    });
  }

  void write(Subject& subject) const {
    const auto bind = [&](std::uint32_t descr, std::string_view type) {
      subject.array_descrs += fmt::format(".bind {} = {}\n", dump_->descrs.text(descr), type);
    };
    for (const auto& [descr, use] : arrays_) {
      if (use.kinds.empty() && use.is_made && !interiors_.empty()) bind(descr, kEntries);
      if (use.kinds.size() != 1) continue;
      const Kind kind = *use.kinds.begin();
      const bool is_text =
          kind == Kind::int_ && (use.holds_characters || (use.is_raw && has_raw_text_));
      bind(descr, fmt::format("{}[]", name_of(is_text ? Scalar::u8 : widest_scalar(kind))));
    }
    // Nothing says which array an interior field is in, so one type has them all.
    std::vector<std::string> fields;
    for (const auto& [descr, kind] : interiors_) {
      const std::string name = fmt::format("{}{}", name_of(kind), fields.size());
      fields.push_back(fmt::format("{}: {}", name, name_of(widest_scalar(kind))));
      bind(descr, fmt::format("{}.{}", kEntries, name));
    }
    if (!fields.empty())
      subject.array_types = (Directive(".array ") << kEntries).add_members(fields).str();
  }

 private:
  static constexpr std::string_view kEntries = "Entries";

  struct Use {
    std::set<Kind> kinds;
    bool is_raw = false;
    bool holds_characters = false;
    bool is_made = false;
  };

  const Bytecode* dump_;
  std::map<std::uint32_t, Use> arrays_;
  std::map<std::uint32_t, Kind> interiors_;
  bool has_raw_text_ = false;
};

}  // namespace

Subject describe_subject(const Bytecode& dump, const Request& request) {
  std::vector<Listing> listings;
  listings.reserve(dump.jitcodes.size());
  for (const Jitcode& jitcode : dump.jitcodes) listings.push_back(decode(dump, jitcode));

  Subject subject;
  if (request.dump) {
    subject.includes = include(*request.dump, request.scenario);
    include_callees(dump, listings, request, subject);
  } else {
    subject.copy = disassemble(dump);
    if (!subject.copy.starts_with('.'))
      subject.copy.insert(0, fmt::format(".jitcode {} dump\n", spell_name(request.entry)));
  }

  // Of a dump that was only one of several candidates, no descr will be there to bind.
  ArrayUses arrays(dump);
  for (const Listing& listing : listings) {
    const std::string& file = dump.sources[listing.location.file].name;
    if (request.dump && listing.origin == JitcodeHead::Origin::library &&
        subject.includes.find(include(file, request.scenario)) == std::string::npos) {
      continue;
    }
    for (const Instruction& instruction : listing.instructions) arrays.add(instruction);
  }
  arrays.write(subject);
  return subject;
}

}  // namespace jitcode::scaffold
