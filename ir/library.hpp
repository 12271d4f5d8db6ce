// Folders of dumps as one program: adds to a module the dumps that its calls can reach.
#pragma once

#include <filesystem>
#include <span>

#include <jitcode/ir/reader.hpp>

namespace jitcode {

// The module's own jitcodes must have been verified; those added are verified too, and are at most
// `depth` calls away. Where several dumps fit one call, all are added, so that the linker can list
// them, but not their callees.
void add_reachable_dumps(Module& module, std::span<const std::filesystem::path> folders,
                         std::uint32_t depth, const ReadOptions& options, Diagnostics& diagnostics);

}  // namespace jitcode
