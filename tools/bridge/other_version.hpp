// Compares two versions of a module on the same inputs. It needs no RPython.
#pragma once

#include <string>

#include <jitcode/tools/bridge/oracle.hpp>

namespace jitcode::bridge {

// Replaces the tests of `newer` with the calls that those of `older` make, and their `.given`
// stubs, so that an Input means the same in both. A call of `older_entry` goes to `newer_entry`.
void copy_tests(const Bytecode& older, const std::string& older_entry, Bytecode& newer,
                const std::string& newer_entry);

// Compares the result, the exception, the output, the heap and the calls of stubs.
std::unique_ptr<Oracle> make_version_oracle(const std::shared_ptr<const Program>& older,
                                            const std::shared_ptr<const Program>& newer,
                                            const OracleOptions& options);

}  // namespace jitcode::bridge
