// Counts the solver's work and memory against its budget.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>

#include "engine/text/error.h"

namespace truehit::exact {

// The solver cannot go on. The message says why, in words for the user.
class Unsolved : public Error {
 public:
  using Error::Error;
};

struct Stopped {};

// Work is counted in ticks. Each charge is about the nanoseconds that one desktop core takes.
inline constexpr double kTicksPerSecond = 1e9;
inline constexpr double kBytesPerMegabyte = 1 << 20;

// Work and memory are charged before they are used, so a size that can be foreseen costs nothing.
class Meter {
 public:
  Meter(double ticks, double bytes, const std::atomic<bool>& stop)
      : ticks_(ticks), bytes_(bytes), stop_(&stop) {}

  // Calls `alert`, which must outlive it, before any use of more memory than this.
  void watch(double bytes, const std::function<void()>& alert) {
    watched_bytes_ = bytes;
    alert_ = &alert;
  }

  template <typename Number>
  void spend(Number ticks) {
    if (stop_->load(std::memory_order_relaxed)) throw Stopped{};
    if (spent_ + static_cast<double>(ticks) > ticks_) {
      throw Unsolved("it has too many states for the time budget: try a larger " +
                     setting("exact-budget"));
    }
    spent_ += static_cast<double>(ticks);
  }

  // For memory that is about to be used briefly.
  template <typename Number>
  void check_room(Number bytes) const {
    if (held_ + static_cast<double>(bytes) > bytes_) {
      throw Unsolved("it has too many states for the memory budget: try a larger " +
                     setting("exact-memory"));
    }
    if (alert_ != nullptr && held_ + static_cast<double>(bytes) > watched_bytes_) (*alert_)();
  }

  template <typename Number>
  void hold(Number bytes) {
    check_room(bytes);
    held_ += static_cast<double>(bytes);
  }

  void release(std::size_t bytes) { held_ -= static_cast<double>(bytes); }

  double spent() const { return spent_; }
  std::size_t held() const { return static_cast<std::size_t>(held_); }

 private:
  double ticks_;
  double bytes_;
  const std::atomic<bool>* stop_;
  double watched_bytes_ = 0;
  const std::function<void()>* alert_ = nullptr;
  double spent_ = 0;
  double held_ = 0;
};

// A product of chances stops here instead of underflowing, so what can happen never gets chance 0.
inline constexpr double kLeastChance = 1e-300;

inline double both(double p, double q) {
  return std::max(p * q, kLeastChance);
}

}  // namespace truehit::exact
