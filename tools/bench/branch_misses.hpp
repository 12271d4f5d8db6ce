// The processor's count of mispredicted branches in this thread. Google Benchmark reads it only if
// it was built with libpfm, which Debian's is not.
#pragma once

#include <cstdint>
#include <optional>

namespace jitcode::bench {

class BranchMisses {
 public:
  BranchMisses();
  BranchMisses(const BranchMisses&) = delete;
  BranchMisses& operator=(const BranchMisses&) = delete;
  ~BranchMisses();

  // Since it was made. Nothing where the machine does not count them, as in most virtual ones.
  [[nodiscard]] std::optional<std::uint64_t> count() const;

 private:
  int descriptor_ = -1;
};

}  // namespace jitcode::bench
