// The commands, each in a file of its own.
#pragma once

#include <array>

#include <jitcode/cli/command_line.hpp>

namespace jitcode::cli {

Exit run(CommandLine& line);
Exit test(CommandLine& line);
Exit check(CommandLine& line);
Exit assemble(CommandLine& line);
Exit disassemble(CommandLine& line);
Exit export_rpython(CommandLine& line);
Exit diff(CommandLine& line);
Exit fuzz_engines(CommandLine& line);
Exit shrink_module(CommandLine& line);
Exit benchmark(CommandLine& line);
Exit scaffold_dump(CommandLine& line);
Exit list_ops(CommandLine& line);

inline constexpr auto kCommands = std::to_array<Command>({
    {"run", "Run one jitcode and print its result", "run fib.jit 30", run},
    {"test", "Run every .test, on every engine", "test --coverage examples", test},
    {"scaffold", "Write tests that run a dump, with all that it lacks made up",
     "scaffold dump.txt -o dump.jit", scaffold_dump},
    {"check", "Verify and assemble files or folders; needs no bindings", "check dumps/", check},
    {"asm", "Write bytecode, which every command accepts", "asm fib.jit -o fib.jcb", assemble},
    {"dis", "Print bytecode in the codewriter's dump format", "dis fib.jcb", disassemble},
    {"export", "Turn an RPython program into a self-contained module",
     "export prog.py:area --arg-types float,int -o area.jit", export_rpython},
    {"diff", "Run a program or jitcode here and on RPython, and compare",
     "diff fib.jit --random 100", diff},
    {"fuzz", "Compare the engines, RPython or your own port on generated programs",
     "fuzz --seed 7 --count 100000", fuzz_engines},
    {"shrink", "Cut a module down while it still fails", "shrink big.jit -o small.jit",
     shrink_module},
    {"bench", "Time one call on each engine", "bench fib.jit 25 -o fib.svg", benchmark},
    {"ops", "Print the reference of all ops, as Markdown", "ops | grep int_add", list_ops},
});

}  // namespace jitcode::cli
