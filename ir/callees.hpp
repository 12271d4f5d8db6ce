// Which of a module's jitcodes a call names.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <jitcode/ir/module.hpp>

namespace jitcode {

// A call's callee, as far as its text names it.
struct NamedCall {
  std::string name;
  bool is_residual = false;  // `$<* fn name>` or `$name`, not `<JitCode 'name'>`
  std::uint32_t operand = 0;
  Arity arguments;
  Kind result = Kind::void_;
};

// Of `$<* fn f>`, `$f` or, in RPython's tests, `$'f'`; otherwise empty.
std::string function_name(const Literal& constant);

std::optional<NamedCall> named_call(const ModuleTables& tables, const Instruction& instruction);

// The jitdriver whose portal a recursive_call enters or a jit_merge_point marks.
std::optional<std::int64_t> jitdriver_of(const ModuleTables& tables,
                                         const Instruction& instruction);

// The name of the file that the codewriter dumps a jitcode to, without the ".2" of a namesake.
std::string dump_file_name(std::string_view jitcode);
std::string portal_file_name(std::int64_t jitdriver);

// "f" for "f.2".
std::string_view without_namesake_number(std::string_view file_name);

class JitcodeIndex {
 public:
  // Jitcodes are numbered in the order they are added. Returns false if the name is taken.
  bool add(const JitcodeHead& head);

  // The jitcode with exactly this name, or kNone.
  [[nodiscard]] std::uint32_t find(std::string_view name) const;

  // The jitcodes that `call` may mean. A name that was declared settles it. A file's name is only
  // a clue, since names collide and `$<* fn f>` is often a C function; so bare dumps are
  // candidates only for a <JitCode>, and only if they fit.
  [[nodiscard]] std::vector<std::uint32_t> candidates(const NamedCall& call) const;

  template <class Visit>
  void for_each_name(Visit visit) const {
    for (const auto& [name, number] : by_name_) visit(name);
  }

 private:
  struct Entry {
    std::string unnumbered_name;
    Signature signature;
    bool is_named_by_file;
    bool has_unseen_namesake;  // it is `f.2`, and no folder was searched for `f`
  };

  std::vector<Entry> entries_;
  absl::flat_hash_map<std::string, std::uint32_t> by_name_;
  absl::flat_hash_map<std::string, std::vector<std::uint32_t>> by_file_name_;
};

// Which calls a `.bind` or `.stub` takes over.
class Overrides {
 public:
  explicit Overrides(const ModuleTables& tables);

  [[nodiscard]] bool redirects(const Listing& listing, const Instruction& instruction,
                               const NamedCall& call) const;

 private:
  const ModuleTables* tables_;
  absl::flat_hash_set<std::tuple<std::string_view, std::uint32_t, std::uint32_t>> sites_;
  absl::flat_hash_set<std::string_view> texts_;
  absl::flat_hash_set<std::string_view> stubs_;
};

}  // namespace jitcode
