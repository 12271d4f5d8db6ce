// The fast paths that work a result out in another way than its op does.
#include <limits>
#include <random>

#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/snippet.hpp"

namespace jitcode::testing {
namespace {

constexpr Int kMost = std::numeric_limits<Int>::max();

TEST_CASE("dividing by a constant rounds down, signed or not") {
  std::mt19937_64 random(1);
  std::vector<Int> divisors = {2, 3, 7, 10, 1 << 20, 1'000'003, (kMost / 2) + 2, kMost - 1, kMost};
  for (int shift = 1; shift < 62; ++shift)
    divisors.push_back(2 + from_word<Int>(random() >> shift));
  for (const Int divisor : divisors) {
    // Canonicalizing would make a shift of a power of two.
    const MachineOptions options = {
        {.optimizations = Optimizations::none().with(Optimization::idioms)}};
    const auto machine_for = [&](std::string_view oopspec) {
      return Machine(program_of(fmt::format("residual_call_ir_i $<* fn f>, I[%i0, ${}], R[], "
                                            "<CallDescr(ii) EF=0 {}> -> %i0\nint_return %i0",
                                            divisor, oopspec)),
                     options);
    };
    Machine divide = machine_for("OS_INT_PY_DIV");
    Machine modulo = machine_for("OS_INT_PY_MOD");
    Machine divide_unsigned = machine_for("OS_INT_UDIV");
    Machine modulo_unsigned = machine_for("OS_INT_UMOD");
    const Int multiple = kMost / divisor * divisor;
    std::vector<Int> dividends = {0, 1, divisor - 1, divisor, multiple - 1, multiple, kMost};
    for (int shift = 1; shift < 64; ++shift) dividends.push_back(from_word<Int>(random() >> shift));
    for (const Int magnitude : dividends) {
      for (const Int dividend : {magnitude, -magnitude, ~magnitude}) {
        CAPTURE(dividend, divisor);
        const bool is_inexact_below_zero = dividend % divisor < 0;
        REQUIRE(call_main(divide, dividend).value.as<Int>() ==
                (dividend / divisor) - (is_inexact_below_zero ? 1 : 0));
        REQUIRE(call_main(modulo, dividend).value.as<Int>() ==
                (dividend % divisor) + (is_inexact_below_zero ? divisor : 0));
        REQUIRE(call_main(divide_unsigned, dividend).value.bits ==
                to_word(dividend) / to_word(divisor));
        REQUIRE(call_main(modulo_unsigned, dividend).value.bits ==
                to_word(dividend) % to_word(divisor));
      }
    }
  }
}

}  // namespace
}  // namespace jitcode::testing
