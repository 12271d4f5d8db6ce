#include <jitcode/runtime/link/function_linker.hpp>

#include <algorithm>

#include <jitcode/runtime/natives/native.hpp>

namespace jitcode {

FunctionLinker::FunctionLinker(const Linking& linking) : linking_(&linking) {
  const auto add_stub = [&](const std::string& name, bool is_in_every_test) {
    const auto [entry, is_new] = stubs_.emplace(name, stubs_.size());
    if (is_new) linking.program.stubs.emplace_back();
    linking.program.stubs[entry->second].is_in_every_test |= is_in_every_test;
  };
  for (const StubDecl& stub : linking.declarations().stubs) add_stub(stub.call.name, !stub.test);
  for (const Jitcode& jitcode : linking.program.bytecode.jitcodes) {
    if (jitcode.origin == JitcodeHead::Origin::stub) add_stub(jitcode.name, true);
  }
}

std::uint32_t FunctionLinker::stub_named(const std::string& name) const {
  const auto found = stubs_.find(name);
  return found == stubs_.end() ? kNone : found->second;
}

Int FunctionLinker::address_of(const std::string& name, std::vector<std::uint32_t> jitcodes,
                               const Native* native) {
  std::vector<Function>& functions = linking_->program.functions;
  if (jitcodes.size() == 1) native = nullptr;
  const RawAddress next(RawMemory::kFunctionBlock, static_cast<std::uint32_t>(functions.size()));
  const auto [entry, is_new] = addresses_.emplace(std::tuple(name, jitcodes, native), next.bits());
  if (is_new) {
    Function& function =
        functions.emplace_back(Function{.name = name, .stub = stub_named(name), .native = native});
    if (jitcodes.size() == 1) {
      function.jitcode = jitcodes[0];
    } else {
      function.candidates = std::move(jitcodes);
    }
  }
  return entry->second;
}

std::optional<Int> FunctionLinker::find(const std::string& name) {
  const std::uint32_t jitcode = linking_->program.jitcode_index.find(name);
  if (jitcode != kNone) return address_of(name, {jitcode}, nullptr);
  const Native* const native = native_named(name);
  if (native == nullptr && stub_named(name) == kNone) return std::nullopt;
  return address_of(name, {}, native);
}

Int FunctionLinker::callee(const NamedCall& call, std::string_view oopspec) {
  std::vector<std::uint32_t> candidates = linking_->program.jitcode_index.candidates(call);
  const Native* native = native_for_oopspec(oopspec);
  if (native == nullptr) native = native_named(call.name);
  return address_of(call.name, std::move(candidates), native);
}

// A `.portal` wins; then the dump with the portal's file name; then the jit_merge_point's jitcode.
void FunctionLinker::link_portals(const Sites& sites) {
  Program& program = linking_->program;
  for (const PortalDecl& portal : linking_->declarations().portals) {
    if (stub_named(portal.jitcode) == kNone)
      require_jitcode(*linking_, portal.jitcode, portal.location);
    if (!program.portals.emplace(portal.jitdriver, find(portal.jitcode).value_or(0)).second) {
      linking_->error(portal.location, "this jitdriver already has a portal");
    }
  }
  absl::flat_hash_map<Int, std::vector<std::uint32_t>> merge_points;
  for (const Sites::Jitdriver& use : sites.jitdrivers) {
    std::vector<std::uint32_t>& jitcodes = merge_points[use.number];
    if (!use.is_called && (jitcodes.empty() || jitcodes.back() != use.jitcode))
      jitcodes.push_back(use.jitcode);
  }
  for (const Sites::Jitdriver& use : sites.jitdrivers) {
    if (program.portals.contains(use.number)) continue;
    const std::string name = portal_file_name(use.number);
    const std::uint32_t by_file = program.jitcode_index.find(name);
    std::vector<std::uint32_t> jitcodes =
        by_file != kNone ? std::vector{by_file} : merge_points[use.number];
    if (jitcodes.empty()) continue;
    const std::string& shown =
        jitcodes.size() == 1 ? program.bytecode.jitcodes[jitcodes[0]].name : name;
    program.portals[use.number] = address_of(shown, std::move(jitcodes), nullptr);
  }
}

}  // namespace jitcode
