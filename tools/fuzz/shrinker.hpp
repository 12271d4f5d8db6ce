// Cuts a module down while it stays valid and still fails.
#pragma once

#include <cstddef>

#include <absl/functional/function_ref.h>

#include <jitcode/tools/fuzz/edits.hpp>
#include <jitcode/tools/fuzz/judge.hpp>

namespace jitcode::fuzz {

// Makes `draft` smaller until no edit helps. It is at all times the smallest that `still_fails` has
// accepted, so nothing is lost if that throws.
void shrink(Draft& draft, Judge& judge,
            absl::FunctionRef<bool(const std::string& text)> still_fails);

// Has each test that expects nothing expect what the reference engine gives.
void add_expectations(Draft& draft, Judge& judge);

}  // namespace jitcode::fuzz
