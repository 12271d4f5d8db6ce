// write(2) and errno. Only standard output and standard error are open, and both go to Cpu::output.
#include <array>

#include <jitcode/runtime/natives/native.hpp>
#include <jitcode/runtime/raw_access.hpp>

namespace jitcode {
namespace {

constexpr Int kStandardOutput = 1;
constexpr Int kStandardError = 2;
constexpr Int kBadDescriptor = 9;  // EBADF

Int write(Cpu& cpu, Int descriptor, Int address, Int count) {
  if (descriptor != kStandardOutput && descriptor != kStandardError) {
    cpu.process.error_number = kBadDescriptor;
    return -1;
  }
  const std::span<std::byte> bytes = raw_bytes(cpu, address, to_word(count), Access::read);
  if (!bytes.empty() && cpu.work(bytes.size()) && cpu.output)
    cpu.output({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return count;
}

Int get_errno(Cpu& cpu) { return cpu.process.error_number; }
void set_errno(Cpu& cpu, Int number) { cpu.process.error_number = number; }

constexpr std::array kOutputNatives = {
    by_name<write>("c.write"),
    by_name<get_errno>("c.get_errno"),
    by_name<set_errno>("c.set_errno"),
};

}  // namespace

std::span<const Native> output_natives() { return kOutputNatives; }

}  // namespace jitcode
