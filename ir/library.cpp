#include <jitcode/ir/library.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <jitcode/ir/callees.hpp>
#include <jitcode/ir/verifier.hpp>

namespace jitcode {
namespace {

namespace fs = std::filesystem;

class Library {
 public:
  Library(Module& module, const ReadOptions& options, Diagnostics& diagnostics)
      : module_(&module),
        reader_(module, options, diagnostics),
        diagnostics_(&diagnostics),
        overrides_(module) {
    for (const Listing& listing : module.listings) {
      index_.add(listing);
      reach(static_cast<std::uint32_t>(is_reached_.size()));
    }
  }

  void list(const fs::path& folder) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
      if (!entry.is_regular_file(error)) continue;
      const std::string name = head_for_file(entry.path()).name;
      unread_[dump_file_name(without_namesake_number(name))].push_back(entry.path());
    }
    if (error) {
      diagnostics_->add(
          {.file = folder.string(), .message = "cannot list this folder: " + error.message()});
    }
  }

  void follow_calls(std::uint32_t depth) {
    follow_declarations();
    for (; depth > 0 && !pending_.empty(); --depth) {
      for (const std::uint32_t caller : std::exchange(pending_, {})) {
        if (!diagnostics_->failed()) follow_calls_in(caller);
      }
    }
  }

 private:
  void follow_calls_in(std::uint32_t caller) {
    for (const NamedCall& call : calls_in(module_->listings[caller])) {
      const std::uint32_t declared = index_.find(call.name);
      if (declared == kNone || module_->listings[declared].is_named_by_file())
        read_namesakes(call.name);
      const std::vector<std::uint32_t> candidates = index_.candidates(call);
      if (candidates.size() == 1) reach(candidates[0]);
    }
  }

  // A binding, a portal or a test may name a dump by its file.
  void follow_declarations() {
    const auto follow = [&](const std::string& name) {
      if (index_.find(name) == kNone) read_namesakes(without_namesake_number(name));
      if (const std::uint32_t number = index_.find(name); number != kNone) reach(number);
    };
    const Declarations& declarations = module_->declarations;
    for (const BindingDecl& binding : declarations.bindings) {
      if (binding.site) follow(binding.site->jitcode);
      if (binding.value.form == Literal::Form::name) follow(binding.value.name);
    }
    for (const PortalDecl& portal : declarations.portals) follow(portal.jitcode);
    for (const TestDecl& test : declarations.tests) follow(test.call.name);
  }

  std::vector<NamedCall> calls_in(const Listing& listing) const {
    std::vector<NamedCall> calls;
    for (const Instruction& instruction : listing.instructions) {
      if (!info(instruction.op).calls) continue;
      if (const std::optional<std::int64_t> jitdriver = jitdriver_of(*module_, instruction)) {
        calls.push_back({.name = portal_file_name(*jitdriver),
                         .arguments = arguments_of(instruction),
                         .result = info(instruction.op).result});
      } else if (std::optional<NamedCall> call = named_call(*module_, instruction);
                 call && !call->is_residual && !overrides_.redirects(listing, instruction, *call)) {
        calls.push_back(*std::move(call));
      }
    }
    return calls;
  }

  void read_namesakes(std::string_view jitcode) {
    auto namesakes = unread_.extract(dump_file_name(jitcode));
    if (namesakes.empty()) return;
    std::ranges::sort(namesakes.mapped());
    for (const fs::path& path : namesakes.mapped()) {
      JitcodeHead head = head_for_file(path);
      head.origin = JitcodeHead::Origin::library;
      if (index_.find(head.name) == kNone) read_dump(path, std::move(head));
    }
  }

  // Only a bare dump counts, so a folder may hold scenarios and bytecode too.
  void read_dump(const fs::path& path, JitcodeHead head) {
    absl::StatusOr<std::string> bytes = read_file(path);
    if (!bytes.ok()) {
      diagnostics_->add(unreadable(path, bytes.status()));
      return;
    }
    const std::size_t first = module_->listings.size();
    if (!reader_.read_if_bare(path, *std::move(bytes), std::move(head))) return;
    for (std::size_t number = first; number < module_->listings.size(); ++number) {
      if (!diagnostics_->failed())
        verify_listing(*module_, module_->listings[number], *diagnostics_);
      index_.add(module_->listings[number]);
    }
  }

  void reach(std::uint32_t number) {
    is_reached_.resize(std::max<std::size_t>(is_reached_.size(), number + 1));
    if (is_reached_[number]) return;
    is_reached_[number] = true;
    pending_.push_back(number);
  }

  Module* module_;
  Reader reader_;
  Diagnostics* diagnostics_;
  Overrides overrides_;
  JitcodeIndex index_;
  absl::flat_hash_map<std::string, std::vector<fs::path>> unread_;  // by dump_file_name
  std::vector<bool> is_reached_;
  std::vector<std::uint32_t> pending_;
};

}  // namespace

void add_reachable_dumps(Module& module, std::span<const fs::path> folders, std::uint32_t depth,
                         const ReadOptions& options, Diagnostics& diagnostics) {
  Library library(module, options, diagnostics);
  for (const fs::path& folder : folders) library.list(folder);
  library.follow_calls(depth);
}

}  // namespace jitcode
