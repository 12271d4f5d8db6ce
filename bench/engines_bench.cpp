// Times each engine on the workloads, beside LuaJIT's interpreter on their twins in Lua. Every run
// is checked against the workload's checksum, and the target is judged on CPU time.
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <jitcode/interp/machine.hpp>
#include <jitcode/ir/load.hpp>

namespace jitcode {
namespace {

struct Workload {
  const char* name;
  Int size;
  Int checksum;  // as RPython compiled to C gives it
};

constexpr std::array<Workload, 3> kWorkloads = {{
    {"sieve", 2600, 55'045'096'600},
    {"fib", 38, 39'088'169},
    {"binarytrees", 650, 15'829'717},
}};

constexpr const char* kPeer = "luajit";
constexpr int kRounds = 3;

// Of this process and of the children that it has waited for.
double cpu_seconds() {
  double seconds = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
      seconds += static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
    }
  }
  return seconds;
}

// From the text on, as the peer's time is.
Int run_jitcode(const Workload& workload, const EngineKind& engine) {
  Loaded loaded = load_file(fmt::format(JITCODE_WORKLOADS "/{}.jit", workload.name));
  const std::shared_ptr<const Program> program =
      loaded.bytecode ? link(*std::move(loaded.bytecode), loaded.diagnostics) : nullptr;
  if (!program) return 0;
  const std::array arguments = {Value::of(workload.size)};
  return Machine(program, {.engine = engine})
      .call(program->jitcode_index.find("main"), arguments)
      .value.as<Int>();
}

Int run_luajit(const Workload& workload) {
  setenv("WORKLOADS", JITCODE_WORKLOADS, 1);  // so that the shell takes the path as it is
  std::FILE* const output = popen(
      fmt::format(R"(luajit -joff "$WORKLOADS/{}.lua" {})", workload.name, workload.size).c_str(),
      "r");
  if (output == nullptr) return 0;
  std::array<char, 64> line{};
  const bool has_line = std::fgets(line.data(), line.size(), output) != nullptr;
  return pclose(output) == 0 && has_line ? std::strtoll(line.data(), nullptr, 10) : 0;
}

class Comparison {
 public:
  void add(const Workload& workload, const std::string& runner, const std::function<Int()>& run) {
    const auto measure = [this, &workload, runner, run](benchmark::State& state) {
      for ([[maybe_unused]] auto iteration : state) {
        const double start = cpu_seconds();
        const Int checksum = run();
        const double seconds = cpu_seconds() - start;
        if (checksum != workload.checksum) {
          has_wrong_answer_ = true;
          state.SkipWithError("wrong checksum");
          return;
        }
        state.SetIterationTime(seconds);
        double& best = best_[workload.name].try_emplace(runner, seconds).first->second;
        best = std::min(best, seconds);
      }
    };
    benchmark::RegisterBenchmark(fmt::format("{}/{}", workload.name, runner).c_str(), measure)
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
  }

  // Returns whether the default engine beat the peer on every workload that both ran.
  [[nodiscard]] bool report() const {
    bool is_met = !has_wrong_answer_;
    fmt::print("\nBest CPU time, and speed relative to `luajit -joff`:\n");
    for (const auto& [workload, times] : best_) {
      const auto peer = times.find(kPeer);
      for (const auto& [runner, seconds] : times) {
        const double speed = peer == times.end() ? 0 : peer->second / seconds;
        fmt::print("  {:12} {:8} {:6.3f} s{}\n", workload, runner, seconds,
                   speed > 0 ? fmt::format("  {:.2f}x", speed) : "");
        if (runner == kDefaultEngine.name && speed > 0 && speed <= 1) is_met = false;
      }
    }
    return is_met;
  }

 private:
  std::map<std::string, std::map<std::string, double>> best_;
  bool has_wrong_answer_ = false;
};

}  // namespace
}  // namespace jitcode

int main(int argc, char** argv) {
  using namespace jitcode;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  // In turns, so that a busy moment on the machine does not fall on one runner alone.
  Comparison comparison;
  for (int round = 0; round < kRounds; ++round) {
    for (const Workload& workload : kWorkloads) {
      for (const EngineKind& engine : kEngines) {
        comparison.add(workload, std::string(engine.name),
                       [&] { return run_jitcode(workload, engine); });
      }
      comparison.add(workload, kPeer, [&] { return run_luajit(workload); });
    }
  }
  benchmark::RunSpecifiedBenchmarks();
  return comparison.report() ? 0 : 1;
}
