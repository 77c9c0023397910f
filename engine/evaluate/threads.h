// What the scheduler needs of the threads, beside what it offers to commands.
#pragma once

#include <cstdint>
#include <functional>

namespace truehit {

// Calls `own`, and offers `other` to idle threads `copies` times. A thread that waits here may help
// only with this work: if it started another case, this one would be stuck behind it.
void share_work(const std::function<void()>& own, const std::function<void()>& other,
                std::uint64_t copies);

// Whether an exception on another thread has called off the work that this one shares.
bool is_shared_work_cancelled();

}  // namespace truehit
