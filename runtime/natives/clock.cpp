// Simulated time, so that runs repeat. All clocks are one, which starts at 0 and moves on by a
// millisecond before each reading, and by the length of each sleep.
#include <array>

#include <jitcode/runtime/natives/native.hpp>
#include <jitcode/runtime/raw_access.hpp>

namespace jitcode {
namespace {

constexpr Word kMicrosecondsPerReading = 1000;
constexpr Word kMicrosecondsPerSecond = 1'000'000;
constexpr Word kNanosecondsPerMicrosecond = 1000;

// A timeval or a timespec.
struct Time {
  Word seconds;
  Word fraction;
};

Word read_microseconds(Cpu& cpu) { return cpu.process.microseconds += kMicrosecondsPerReading; }

Time read_time(Cpu& cpu, Word units_per_microsecond = 1) {
  const Word now = read_microseconds(cpu);
  return {now / kMicrosecondsPerSecond, now % kMicrosecondsPerSecond * units_per_microsecond};
}

Word read_nanoseconds(Cpu& cpu) { return read_microseconds(cpu) * kNanosecondsPerMicrosecond; }

Word read_seconds(Cpu& cpu, Int copy_address) {
  const Word seconds = read_time(cpu).seconds;
  if (copy_address != 0) store_raw(cpu, copy_address, seconds);
  return seconds;
}

Int get_time_of_day(Cpu& cpu, Int timeval, Int /*zone*/) {
  store_raw(cpu, timeval, read_time(cpu));
  return 0;
}

Int clock_get_time(Cpu& cpu, Int /*clock*/, Int timespec) {
  store_raw(cpu, timespec, read_time(cpu, kNanosecondsPerMicrosecond));
  return 0;
}

// RPython's time.sleep.
Int select(Cpu& cpu, Int descriptors, Int /*read*/, Int /*write*/, Int /*except*/, Int timeval) {
  if (!cpu.check(descriptors == 0, Trap::call, "select can only sleep: there is no file to watch"))
    return 0;
  const std::span<std::byte> bytes = raw_bytes(cpu, timeval, sizeof(Time), Access::read);
  if (bytes.empty()) return 0;
  const auto [seconds, microseconds] = load<Time>(bytes.data());
  cpu.process.microseconds += (seconds * kMicrosecondsPerSecond) + microseconds;
  return 0;
}

constexpr std::array kClockNatives = {
    by_name<get_time_of_day>("c.gettimeofday"),
    by_name<clock_get_time>("c.clock_gettime"),
    by_name<select>("c.select"),
    by_name<read_seconds>("c.time"),
    by_name<read_nanoseconds>("llop.read_timestamp"),
};

}  // namespace

std::span<const Native> clock_natives() { return kClockNatives; }

}  // namespace jitcode
