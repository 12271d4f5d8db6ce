#include <jitcode/tools/bench/branch_misses.hpp>

#include <unistd.h>

#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/syscall.h>
#endif

namespace jitcode::bench {

BranchMisses::BranchMisses() {
#ifdef __linux__
  perf_event_attr event{};
  event.size = sizeof event;
  event.type = PERF_TYPE_HARDWARE;
  event.config = PERF_COUNT_HW_BRANCH_MISSES;
  event.exclude_kernel = event.exclude_hv = 1;
  descriptor_ =
      static_cast<int>(::syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
#endif
}

BranchMisses::~BranchMisses() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::optional<std::uint64_t> BranchMisses::count() const {
  std::uint64_t misses = 0;
  if (descriptor_ < 0 || ::read(descriptor_, &misses, sizeof misses) != sizeof misses)
    return std::nullopt;
  return misses;
}

}  // namespace jitcode::bench
