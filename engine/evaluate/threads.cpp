// The part of the scheduler that needs threads. A platform without oneTBB replaces this file.
#include "engine/evaluate/threads.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>

#include "engine/evaluate/scheduler.h"

namespace truehit {

void share_work(const std::function<void()>& own, const std::function<void()>& other,
                std::uint64_t copies) {
  if (copies == 0) return own();
  tbb::this_task_arena::isolate([&] {
    tbb::task_group group;
    for (std::uint64_t copy = 0; copy < copies; ++copy) group.run([&] { other(); });
    group.run_and_wait(own);
  });
}

bool is_shared_work_cancelled() {
  return tbb::is_current_task_group_canceling();
}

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

}  // namespace truehit
