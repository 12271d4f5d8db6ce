#include <jitcode/tools/fuzz/campaign.hpp>

#include <algorithm>
#include <deque>

#include <jitcode/tools/fuzz/judge.hpp>

namespace jitcode::fuzz {
namespace {

constexpr std::uint64_t kProgramsForSlowJudge = 16;

// These two say whether to go on.
bool take(const Campaign& campaign, const Batch& batch, const BatchResult& result, Tally& tally) {
  tally += result.tally;
  campaign.on_progress(batch.count);
  for (std::uint64_t index = 0; index < batch.count; ++index) {
    if (result.has_finding[index] && !campaign.on_finding(batch.number(index))) return false;
  }
  return true;
}

// After a crash, this finds out which of the programs was to blame. If none is by itself, the
// last one stands for them all.
bool take_one_by_one(const Campaign& campaign, Judge& judge, const Batch& batch, Tally& tally) {
  const BatchResult crashed = {{.engines = {.differed = 1}}, 1};
  bool is_explained = false;
  for (std::uint64_t index = 0; index < batch.count; ++index) {
    const Batch one = {batch.seed, batch.number(index)};
    judge.start(one);
    BatchResult result = judge.finish().value_or(crashed);
    is_explained = is_explained || result.has_finding.any();
    if (!is_explained && index + 1 == batch.count) result = crashed;
    if (!take(campaign, one, result, tally)) return false;
  }
  return true;
}

}  // namespace

void Campaign::run(Tally& tally) const {
  const std::uint64_t total = shard.share_of(count);
  const std::uint64_t size =
      exam.with_rpython || exam.port ? kProgramsForSlowJudge : Batch::kMostPrograms;
  const std::uint64_t batches = (total + size - 1) / size;
  const auto batch_at = [&](std::uint64_t index) {
    return Batch{seed, shard.index + (index * size * shard.count), shard.count,
                 std::min(size, total - (index * size))};
  };

  std::deque<Judge> judges;
  for (std::uint64_t index = 0; index < jobs && index < batches; ++index)
    judges.emplace_back(exam).start(batch_at(index));
  for (std::uint64_t index = 0; index < batches; ++index) {
    Judge& judge = judges[index % jobs];
    const std::optional<BatchResult> result = judge.finish();
    if (!result && !take_one_by_one(*this, judge, batch_at(index), tally)) return;
    if (index + jobs < batches) judge.start(batch_at(index + jobs));
    if (result && !take(*this, batch_at(index), *result, tally)) return;
  }
}

}  // namespace jitcode::fuzz
