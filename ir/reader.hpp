// Text to a Module: divides a file into jitcodes and directives, and follows its includes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include <jitcode/ir/diagnostic.hpp>
#include <jitcode/ir/module.hpp>

namespace jitcode {

struct ReadOptions {
  std::vector<std::filesystem::path> include_path;
  std::uint8_t live_size = 3;  // for a jitcode whose offset column does not show it
};

class Reader {
 public:
  Reader(Module& module, const ReadOptions& options, Diagnostics& diagnostics)
      : module_(&module), options_(&options), diagnostics_(&diagnostics) {}

  // Adds a file's content to the module. Ops before any header go to a jitcode with the head
  // `bare`.
  void read(const std::filesystem::path& path, std::string bytes, JitcodeHead bare);

  // The same for a file of ops alone. Returns false, having added nothing, if it holds more.
  bool read_if_bare(const std::filesystem::path& path, std::string bytes, JitcodeHead bare);

  // Whether an `.include <FILE>` failed only because there is no include path.
  [[nodiscard]] bool lacks_include_path() const { return lacks_include_path_; }

 private:
  class File;

  Module* module_;
  const ReadOptions* options_;
  Diagnostics* diagnostics_;
  // By canonical path; and the name that its bare ops got.
  absl::flat_hash_set<std::string> being_read_;
  absl::flat_hash_set<std::pair<std::string, std::string>> included_;
  bool lacks_include_path_ = false;
};

// The head of a bare dump: `dir/f.txt` is named `f`, and `dir/f.2` is named `f.2`.
JitcodeHead head_for_file(const std::filesystem::path& path);

}  // namespace jitcode
