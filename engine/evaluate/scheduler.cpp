#include "engine/evaluate/scheduler.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <map>
#include <mutex>

#include "engine/evaluate/threads.h"
#include "engine/text/error.h"

namespace truehit {

void work_alongside(const std::function<void()>& own, const std::function<void()>& other) {
  std::exception_ptr error;
  const auto attempt_other = [&] {
    try {
      other();
    } catch (...) {
      error = std::current_exception();
    }
  };
  share_work(own, attempt_other, 1);
  if (error) std::rethrow_exception(error);
}

// Threads take slices of the range, lowest first. A chunk may take microseconds or seconds, so each
// thread sizes its next slice by how long its last one took.
std::optional<Tally> roll_in_parallel(const Sampler& sampler, StreamKey key, TrialRange range,
                                      const std::atomic<bool>& stop, const RolledCallback& rolled) {
  using Clock = std::chrono::steady_clock;
  // Each slice starts its histograms anew, which can take milliseconds.
  static constexpr std::chrono::duration<double> kSliceTime{0.1};
  const std::uint64_t chunks = (range.count + kChunkTrials - 1) / kChunkTrials;
  std::mutex mutex;  // guards the next three
  std::uint64_t next_chunk = 0;
  Tally total;
  std::map<std::uint64_t, std::exception_ptr> errors;  // by the first trial of their slice

  const auto next_slice = [&](std::uint64_t wanted) -> std::optional<TrialRange> {
    const std::scoped_lock lock(mutex);
    if (next_chunk == chunks || !errors.empty()) return std::nullopt;
    if (stop || is_shared_work_cancelled()) return std::nullopt;
    // Slices shrink towards the end, so that all threads finish together.
    const std::uint64_t fair_share = (chunks - next_chunk) / threads_at_work();
    const std::uint64_t size = std::max<std::uint64_t>(1, std::min(wanted, fair_share));
    const std::uint64_t done = std::exchange(next_chunk, next_chunk + size) * kChunkTrials;
    return TrialRange{range.first + done, std::min(size * kChunkTrials, range.count - done)};
  };
  const auto roll = [&](TrialRange slice) -> std::optional<Tally> {
    try {
      return sampler.roll(key, slice, stop);
    } catch (const TrialError&) {
      const std::scoped_lock lock(mutex);
      errors[slice.first] = std::current_exception();
      return std::nullopt;
    }
  };
  const std::function<void()> take_part = [&] {
    Tally own;
    for (std::uint64_t wanted = 1; const std::optional<TrialRange> slice = next_slice(wanted);) {
      const Clock::time_point start = Clock::now();
      const std::optional<Tally> tally = roll(*slice);
      if (!tally) return;
      own.merge(*tally);
      const double growth = std::min(kSliceTime / (Clock::now() - start), 16.0);
      wanted = static_cast<std::uint64_t>(
          std::ceil(growth * static_cast<double>(slice->count) / kChunkTrials));
      if (rolled) rolled(slice->count);
    }
    const std::scoped_lock lock(mutex);
    total.merge(own);
  };
  share_work(take_part, take_part, std::clamp<std::uint64_t>(chunks, 1, threads_at_work()) - 1);

  // Every slice below a faulty one was finished, so this is the first error on any threads.
  if (!errors.empty() && !stop) std::rethrow_exception(errors.begin()->second);
  if (total.trials < range.count) return std::nullopt;
  return total;
}

}  // namespace truehit
