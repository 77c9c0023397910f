// The work and memory that one attempt of the solver may use.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "engine/methods/program/program.h"
#include "engine/text/error.h"

namespace truehit::exact {

// The solver cannot go on. The message says why, in words for the user.
class Unsolved : public Error {
 public:
  using Error::Error;
};

// One of the values whose combinations made up a table.
struct TableValue {
  ValueId id = kFalse;
  std::uint64_t count = 0;  // how many different values it had
  bool is_sampled = false;  // whether `count` is only of some rows
  bool is_whole = true;
  bool goes_negative = false;
};

// A table from which the rest of a slice was foreseen not to fit.
struct Sighting {
  ValueId step = kFalse;  // the value of the step that read it
  double rows = 0;
  double guessed_bits = 0;
};

// The budget has run out. The steps that this passes through add where.
struct OverBudget {
  bool is_memory = false;
  double needed = 0;  // bytes or ticks, up to and with the step that was refused
  Position step;      // the innermost that has a place
  Position loop;      // the outermost
  double passes_left = 0;
  std::optional<std::vector<TableValue>> table;  // the largest; empty if none was to blame
  std::optional<Sighting> foreseen;
};

// Thrown once the caller's stop flag is set.
struct Stopped {};

// Work is counted in ticks. A tick is about a nanosecond on one desktop core.
inline constexpr double kTicksPerSecond = 1e9;
inline constexpr double kBytesPerMegabyte = 1 << 20;

// Work and memory are charged before they are used, so a step that is too large is refused at once.
class Budget {
 public:
  // `alert`, if set, is called before memory use exceeds `alert_bytes`. It must outlive the budget.
  Budget(double ticks, double bytes, const std::atomic<bool>& stop, double alert_bytes,
         const std::function<void()>& alert)
      : ticks_(ticks), bytes_(bytes), stop_(stop), alert_bytes_(alert_bytes), alert_(alert) {}

  template <typename Number>
  void spend(Number ticks) {
    if (stop_.load(std::memory_order_relaxed)) throw Stopped{};
    if (spent_ + static_cast<double>(ticks) > ticks_) {
      throw OverBudget{.needed = spent_ + static_cast<double>(ticks)};
    }
    spent_ += static_cast<double>(ticks);
  }

  // Throws now if this much more work, which is foreseen, would not fit.
  void expect(double ticks) const {
    if (spent_ + ticks > ticks_) throw OverBudget{.needed = spent_ + ticks};
  }

  // Checks that temporary memory fits, without holding it.
  template <typename Number>
  void check_memory(Number bytes) const {
    if (held_ + static_cast<double>(bytes) > bytes_) {
      throw OverBudget{.is_memory = true, .needed = held_ + static_cast<double>(bytes)};
    }
    peak_ = std::max(peak_, static_cast<double>(bytes));
    if (alert_ && held_ + static_cast<double>(bytes) > alert_bytes_) alert_();
  }

  template <typename Number>
  void hold(Number bytes) {
    check_memory(bytes);
    held_ += static_cast<double>(bytes);
  }

  void release(std::size_t bytes) { held_ -= static_cast<double>(bytes); }

  // A budget of its own for some side work, with these shares of what is left of this one.
  Budget beside(double time_share, double memory_share) const {
    return {time_share * left(), memory_share * (bytes_ - held_), stop_, alert_bytes_ - held_,
            alert_};
  }

  double spent() const { return spent_; }
  double left() const { return ticks_ - spent_; }
  double peak() const { return peak_; }  // the most bytes that were asked for at once
  std::size_t held() const { return static_cast<std::size_t>(held_); }

 private:
  double ticks_;
  double bytes_;
  const std::atomic<bool>& stop_;
  double alert_bytes_;
  const std::function<void()>& alert_;
  double spent_ = 0;
  double held_ = 0;
  mutable double peak_ = 0;
};

}  // namespace truehit::exact
