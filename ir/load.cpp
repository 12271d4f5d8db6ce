#include <jitcode/ir/load.hpp>

#include <jitcode/ir/jcb.hpp>
#include <jitcode/ir/library.hpp>
#include <jitcode/ir/verifier.hpp>

namespace jitcode {

Loaded load_bytes(const std::filesystem::path& path, std::string bytes,
                  const LoadOptions& options) {
  Loaded loaded;
  Diagnostics& diagnostics = loaded.diagnostics;
  Module module;
  if (is_jcb(bytes)) {
    read_jcb(path.string(), bytes, module, diagnostics);
  } else {
    Reader reader(module, options, diagnostics);
    reader.read(path, std::move(bytes), head_for_file(path));
    loaded.lacks_include_path = reader.lacks_include_path();
  }
  if (!diagnostics.failed()) {
    for (Listing& listing : module.listings) verify_listing(module, listing, diagnostics);
  }
  if (!diagnostics.failed() && !options.libraries.empty()) {
    add_reachable_dumps(module, options.libraries, options.library_depth, options, diagnostics);
  }
  if (!diagnostics.failed()) verify_calls(module, diagnostics);

  if (diagnostics.failed()) {
    loaded.tests = std::move(module.declarations.tests);
  } else {
    loaded.bytecode = assemble(std::move(module));
  }
  return loaded;
}

Loaded load_file(const std::filesystem::path& path, const LoadOptions& options) {
  absl::StatusOr<std::string> bytes = read_file(path);
  if (bytes.ok()) return load_bytes(path, *std::move(bytes), options);
  Loaded loaded;
  loaded.diagnostics.add(unreadable(path, bytes.status()));
  return loaded;
}

}  // namespace jitcode
