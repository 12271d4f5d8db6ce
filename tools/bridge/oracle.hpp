// Something that runs the same input as we do, and what comes of comparing the two.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include <jitcode/interp/machine.hpp>
#include <jitcode/tools/bridge/port.hpp>
#include <jitcode/tools/bridge/python.hpp>

namespace jitcode::bridge {

// Both are indexes in Program::tests.
struct Input {
  std::uint32_t call = 0;
  std::uint32_t givens = kNone;  // the test whose `.given` stubs hold
};

enum class Verdict : std::uint8_t {
  agreed,
  differed,
  undefined,  // we trap, or untranslated RPython has no answer
  left_out,   // a limit struck, here or there
  unbound,    // the result depends on something that the module does not give
};

struct Comparison {
  Verdict verdict = Verdict::agreed;
  std::string summary;  // one line: the outcome, or why there is none
  std::string details;  // ready to print
};

struct Difference {
  std::string subject;  // such as "the result.next"
  std::string ours;
  std::string theirs;
};

// What a mismatch calls the two sides.
struct Sides {
  std::string_view ours;
  std::string_view theirs;
};

// Two lines, which show long texts around the place where they first differ.
std::string side_by_side(Sides sides, std::string_view ours, std::string_view theirs);

// Whether it adds or multiplies two NaNs: which of them comes out is up to the compiler.
bool is_left_to_chance(Op op, Word first, Word second);

struct OracleOptions {
  MachineOptions machine;
  std::vector<EngineKind> engines = {kEngines.begin(), kEngines.end()};
};

class Oracle {
 public:
  Oracle(const std::shared_ptr<const Program>& program, const OracleOptions& options,
         Sides sides = {"here:", "RPython:"});
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  virtual ~Oracle() = default;

  // Runs the input from a fresh heap, on each engine and on the other side. Throws Failure.
  virtual Comparison compare(const Input& input) = 0;

  // What the comparisons so far took on trust, as a line to print; or nothing.
  [[nodiscard]] virtual std::string caveat() const { return {}; }

 protected:
  struct Engine {
    std::string_view name;
    Machine machine;

    Engine(const std::shared_ptr<const Program>& program, const MachineOptions& options)
        : name(options.engine.name), machine(program, options) {}
  };

  // For a run of ours that neither returned nor raised.
  static Comparison explain_stop(const Cpu& cpu, const Outcome& outcome);

  [[nodiscard]] std::string side_by_side(std::string_view ours, std::string_view theirs) const {
    return bridge::side_by_side(sides_, ours, theirs);
  }
  [[nodiscard]] Comparison mismatch(const Engine& engine, std::string_view subject,
                                    std::string_view ours, std::string_view theirs) const;

  std::deque<Engine> engines;

 private:
  Sides sides_;
};

// Compares the result, the exception, the heap and the calls of stubs.
std::unique_ptr<Oracle> make_blackhole_oracle(Python& python,
                                              const std::shared_ptr<const Program>& program,
                                              const OracleOptions& options);

// Compares the result or exception, and the operands of each op that the port asks about.
std::unique_ptr<Oracle> make_port_oracle(Port& port, const std::shared_ptr<const Program>& program,
                                         const OracleOptions& options);

// Compares the result, the exception's class and the output. `program` is the export that
// load_into_llinterpreter gave for this `python`.
std::unique_ptr<Oracle> make_llinterpreter_oracle(Python& python,
                                                  const std::shared_ptr<const Program>& program,
                                                  const OracleOptions& options);

}  // namespace jitcode::bridge
