// The way back from a form of the threaded engine to an op that is lowered to it.
#pragma once

#include <string>

#include <jitcode/interp/threaded/form.hpp>

namespace jitcode::fuzz {

struct Recipe {
  // What its first input must be.
  enum class Holder : std::uint8_t { none, box, array, entries, text, raw, vtable, function };

  // {0}, {1} and {2} are the inputs, {label} a jump's target, {kind} the letter of the scalar,
  // {type} the holder's type, {member} its field or slot, and {vtable} a register with the holder's
  // class.
  std::string text;
  Holder holder = Holder::none;
  std::string inputs;  // a letter for the kind of each
  Kind result = Kind::void_;
};

Recipe recipe_for(const threaded::Form& form);

}  // namespace jitcode::fuzz
