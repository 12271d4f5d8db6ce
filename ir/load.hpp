// A file, of text or of bytecode, to verified Bytecode: every stage of ir/ in order.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <jitcode/ir/bytecode.hpp>
#include <jitcode/ir/reader.hpp>

namespace jitcode {

struct LoadOptions : ReadOptions {
  std::vector<std::filesystem::path> libraries;  // folders of dumps
  std::uint32_t library_depth = kNone;           // how many calls away a dump in them may be
};

struct Loaded {
  std::optional<Bytecode> bytecode;  // unless there were errors
  Diagnostics diagnostics;

  // After errors: the tests that were read, which may expect those errors.
  std::vector<TestDecl> tests;
  bool lacks_include_path = false;
};

// `path` names the bytes in messages, and is where their includes are looked for.
Loaded load_bytes(const std::filesystem::path& path, std::string bytes,
                  const LoadOptions& options = {});

Loaded load_file(const std::filesystem::path& path, const LoadOptions& options = {});

}  // namespace jitcode
