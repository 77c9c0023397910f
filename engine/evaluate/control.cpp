#include "engine/evaluate/control.h"

namespace truehit {

const std::atomic<bool>& Control::stop_flag() const {
  static const std::atomic<bool> never = false;
  return stop != nullptr ? *stop : never;
}

void ProgressReporter::offer(const std::function<Progress()>& measure) {
  if (!control_.progress) return;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  const auto now = std::chrono::steady_clock::now();
  if (!lock || now - last_ < std::chrono::milliseconds(100)) return;
  last_ = now;
  control_.progress(measure());
}

}  // namespace truehit
