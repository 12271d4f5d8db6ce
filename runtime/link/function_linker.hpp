// Gives each callee an address, and decides what a call of it runs.
#pragma once

#include <string>
#include <string_view>
#include <tuple>

#include <jitcode/runtime/link/sites.hpp>

namespace jitcode {

class FunctionLinker {
 public:
  explicit FunctionLinker(const Linking& linking);

  // For a name in a directive: a stub, a jitcode or a native.
  [[nodiscard]] std::optional<Int> find(const std::string& name);

  // For a name in code, which has an address even if nothing defines it. `oopspec` is from the
  // call's descr.
  Int callee(const NamedCall& call, std::string_view oopspec = {});

  void link_portals(const Sites& sites);

  // Of Program::stubs.
  [[nodiscard]] std::uint32_t stub_named(const std::string& name) const;

 private:
  Int address_of(const std::string& name, std::vector<std::uint32_t> jitcodes,
                 const Native* native);

  const Linking* linking_;
  absl::flat_hash_map<std::string, std::uint32_t> stubs_;
  absl::flat_hash_map<std::tuple<std::string, std::vector<std::uint32_t>, const Native*>, Int>
      addresses_;
};

}  // namespace jitcode
