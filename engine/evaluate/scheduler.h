// How a command's work is shared among threads. Only threads.cpp uses oneTBB.
//
// Cases pass through a pipeline, a few for each thread at a time. A thread that finds no case to
// start joins one that is rolling. Tallies merge exactly, so no result depends on who rolled what.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "engine/methods/tally/sampler.h"

namespace truehit {

// The cores that this process may use, and the most threads that it can be given.
unsigned default_threads();
unsigned max_threads();

// Calls `work`. Within it the functions below use this many threads, even past the cores.
void with_threads(unsigned threads, const std::function<void()>& work);

// The number that with_threads() was given.
unsigned threads_at_work();

// Calls `work` with each index below `count`, in any order.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work);

// Calls `make` with each index below `count` in parallel, and `take` with each in order, one at a
// time. At most `window` indices are between the two. It starts no more once `stop` is set.
void for_each_in_order(std::size_t count, std::size_t window, const std::atomic<bool>& stop,
                       const std::function<void(std::size_t)>& make,
                       const std::function<void(std::size_t)>& take);

// Hands `take` the results that `make` gives for the indices below `count`, in order. The results
// wait outside the pipeline, since after an exception oneTBB never destroys the items in it.
template <class Result>
void stream_in_order(std::size_t count, const std::atomic<bool>& stop,
                     const std::function<std::optional<Result>(std::size_t)>& make,
                     const std::function<void(const Result&)>& take) {
  constexpr std::size_t kResultsPerThread = 16;
  std::vector<std::optional<Result>> slots(kResultsPerThread * threads_at_work());
  for_each_in_order(
      count, slots.size(), stop,
      [&](std::size_t index) { slots[index % slots.size()] = make(index); },
      [&](std::size_t index) {
        if (const auto made = std::exchange(slots[index % slots.size()], std::nullopt)) take(*made);
      });
}

// Calls `own` while offering `other` to an idle thread, and returns when both are done. An
// exception from `own` cancels `other`. One from `other` is thrown only if `own` has none.
void work_alongside(const std::function<void()>& own, const std::function<void()>& other);

// Called by any thread, every few hundredths of a second, with the trials that it has just
// finished.
using RolledCallback = std::function<void(std::uint64_t)>;

// What sampler.roll() would give or throw, from every thread that is free.
std::optional<Tally> roll_in_parallel(const Sampler& sampler, StreamKey key, TrialRange range,
                                      const std::atomic<bool>& stop, const RolledCallback& rolled);

}  // namespace truehit
