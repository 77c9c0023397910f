// In place of engine/evaluate/threads.cpp: a worker has one thread.
#include "engine/evaluate/threads.h"

#include "engine/evaluate/scheduler.h"

namespace truehit {

void share_work(const std::function<void()>& own, const std::function<void()>& other,
                std::uint64_t copies) {
  own();
  for (std::uint64_t copy = 0; copy < copies; ++copy) other();
}

bool is_shared_work_cancelled() {
  return false;
}

unsigned default_threads() {
  return 1;
}

unsigned max_threads() {
  return 1;
}

void with_threads(unsigned /*threads*/, const std::function<void()>& work) {
  work();
}

unsigned threads_at_work() {
  return 1;
}

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work) {
  for (std::size_t index = 0; index < count; ++index) work(index);
}

void for_each_in_order(std::size_t count, std::size_t /*window*/, const std::atomic<bool>& stop,
                       const std::function<void(std::size_t)>& make,
                       const std::function<void(std::size_t)>& take) {
  for (std::size_t index = 0; index < count && !stop; ++index) {
    make(index);
    take(index);
  }
}

}  // namespace truehit
