// What `fuzz` and `shrink` share.
#pragma once

#include <string>

#include <jitcode/cli/options.hpp>
#include <jitcode/cli/progress.hpp>
#include <jitcode/tools/fuzz/shrinker.hpp>

namespace jitcode::cli {

struct JudgeOptions : Options {
  bool with_rpython = false;

  // Each run gets `usual_fuel`, unless --fuel says otherwise.
  [[nodiscard]] fuzz::ExamOptions exam(std::int64_t usual_fuel) const;
};

// --rpython, --against and --fuel.
void add_judges(CommandLine& line, JudgeOptions& options);

// Shows how far it is. After Ctrl-C it returns, with the smallest so far in `draft`.
void shrink_draft(fuzz::Draft& draft, fuzz::Judge& judge, Progress& progress,
                  absl::FunctionRef<bool(const std::string& text)> still_fails);

}  // namespace jitcode::cli
