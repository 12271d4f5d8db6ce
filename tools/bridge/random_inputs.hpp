// Seeded arguments, rich in the values at which arithmetic and comparisons change their ways.
// A seed gives the same ones with every compiler and library.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <jitcode/ir/bytecode.hpp>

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
  std::uint64_t below(std::uint64_t bound) { return engine_() % bound; }
  template <class Choices>
  auto pick(const Choices& choices) {
    return choices[below(choices.size())];
  }

  std::int64_t make_int();
  double make_float();
  std::u32string make_text(bool is_unicode);
  Literal make_ref();

  std::mt19937_64 engine_;
  std::vector<std::int64_t> constants_;
  std::vector<std::string> objects_;
};

}  // namespace jitcode::bridge
