// Seeded arguments for the jitcodes of a module.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <jitcode/ir/bytecode.hpp>
#include <jitcode/tools/bridge/dice.hpp>

namespace jitcode::bridge {

class RandomInputs {
 public:
  // The module lends its own constants and objects.
  RandomInputs(const Bytecode& bytecode, std::uint64_t seed);

  // `type` is an argument type of `export`, or "ref" for any ref.
  Literal make(std::string_view type);

  // Most numbers among the arguments change; objects stay, since they fit the code.
  void vary(std::vector<Literal>& arguments);

 private:
  std::u32string make_text(bool is_unicode);
  Literal make_ref();

  Dice dice_;
  std::vector<std::int64_t> constants_;
  std::vector<std::string> objects_;
};

}  // namespace jitcode::bridge
