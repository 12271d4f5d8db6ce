// Work on several threads, whose results are taken as if it had been done on one.
#pragma once

#include <cstddef>
#include <deque>
#include <future>

namespace jitcode {

// Calls `take(work(number))` for each number below `count`, until it returns false. `take` runs on
// this thread. `work` runs `jobs` at a time, and no two at once have the same `number % jobs`.
template <class Work, class Take>
void in_order(std::size_t count, std::size_t jobs, Work work, Take take) {
  std::deque<std::future<decltype(work(count))>> running;
  for (std::size_t next = 0; next < count || !running.empty(); running.pop_front()) {
    while (next < count && running.size() < jobs)
      running.push_back(
          std::async(jobs > 1 ? std::launch::async : std::launch::deferred, work, next++));
    if (!take(running.front().get())) return;
  }
}

}  // namespace jitcode
