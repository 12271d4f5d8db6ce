// A FILE that is an RPython program: `prog.py` or `prog.py:function`.
#pragma once

#include <optional>

#include <jitcode/cli/options.hpp>
#include <jitcode/tools/bridge/rpython_program.hpp>

namespace jitcode::cli {

bool names_rpython(const Options& options);

// With --arg-types, or else the types of the arguments. Prints what is wrong, and gives nothing.
std::optional<bridge::RPythonProgram> read_rpython_program(const Options& options);

std::optional<Bytecode> load_export(const bridge::RPythonProgram& program,
                                    const bridge::Export& exported);

// FILE as it is, or its export if it is an RPython program.
std::optional<Bytecode> load_or_export(const Options& options);

}  // namespace jitcode::cli
