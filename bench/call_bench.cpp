// A call from C++ into a small jitcode: how long it takes, and how often it allocates.
#include <cstdlib>
#include <new>

#include <benchmark/benchmark.h>

#include <jitcode/interp/machine.hpp>
#include <jitcode/ir/load.hpp>

namespace {

std::size_t allocations = 0;

void call_from_cpp(benchmark::State& state) {
  using namespace jitcode;
  Loaded loaded = load_bytes("add.jit", "int_add %i0, %i1 -> %i0\nint_return %i0");
  Machine machine(link(*std::move(loaded.bytecode), loaded.diagnostics));
  const auto add = [&](Int a, Int b) {
    return machine.call(0, std::array{Value::of(a), Value::of(b)}).value.as<Int>();
  };
  Int sum = add(0, 0);  // the first call lowers it
  const std::size_t before = allocations;
  for ([[maybe_unused]] auto iteration : state) sum = add(sum, 1);
  const std::size_t made = allocations - before;
  state.counters["allocations"] = static_cast<double>(made);
  if (sum != state.iterations()) state.SkipWithError("the sum is wrong");
}

BENCHMARK(call_from_cpp);  // NOLINT(bugprone-throwing-static-initialization)

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  void* const memory = std::malloc(size);
  return memory != nullptr ? memory : throw std::bad_alloc();
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

BENCHMARK_MAIN();
