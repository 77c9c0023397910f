#include "engine/evaluate/scheduler.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <map>
#include <mutex>

#include "engine/text/error.h"

namespace truehit {
namespace {

// Calls `own`, and offers `other` to idle threads `copies` times. A thread that waits here may help
// only with this work: if it started another case, this one would be stuck behind it.
void share_work(const std::function<void()>& own, const std::function<void()>& other,
                std::uint64_t copies) {
  if (copies == 0) return own();
  tbb::this_task_arena::isolate([&] {
    tbb::task_group group;
    for (std::uint64_t copy = 0; copy < copies; ++copy) group.run([&] { other(); });
    group.run_and_wait(own);
  });
}

}  // namespace

unsigned default_threads() {
  return static_cast<unsigned>(tbb::info::default_concurrency());
}

unsigned max_threads() {
  return std::max(256U, default_threads());  // oneTBB's pool always has room for this many
}

void with_threads(unsigned threads, const std::function<void()>& work) {
  // Workers get a main thread's usual stack, which the limits on a rule's depth assume.
  const tbb::global_control stack(tbb::global_control::thread_stack_size, std::size_t{8} << 20);
  const tbb::global_control pool(tbb::global_control::max_allowed_parallelism,
                                 std::max(threads, default_threads()));
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

unsigned threads_at_work() {
  return static_cast<unsigned>(tbb::this_task_arena::max_concurrency());
}

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work) {
  // Isolated for the same reason as in share_work(), since a case may call this.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, work); });
}

void for_each_in_order(std::size_t count, std::size_t window, const std::atomic<bool>& stop,
                       const std::function<void(std::size_t)>& make,
                       const std::function<void(std::size_t)>& take) {
  std::size_t next = 0;
  const auto number = [&](tbb::flow_control& flow) {
    if (next == count || stop) flow.stop();
    return next++;
  };
  const auto fill = [&](std::size_t index) {
    make(index);
    return index;
  };
  tbb::parallel_pipeline(
      window, tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, number) &
                  tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, fill) &
                  tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, take));
}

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
    if (stop || tbb::is_current_task_group_canceling()) return std::nullopt;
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
