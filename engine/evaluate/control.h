// The caller's side of a command while it runs: stopping it, watching it and supplying its files.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "engine/evaluate/settings.h"
#include "engine/text/files.h"

namespace truehit {

struct Progress {
  std::string_view unit;  // what is counted, in the singular: "case", "value", "row"
  std::uint64_t done = 0;
  std::uint64_t total = 0;         // 0 if it cannot be known
  std::optional<double> fraction;  // of the work, if that is a better guide than done / total
};

// Thrown by a command that was stopped and has no part of a result to give.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

// The callbacks may come from any thread, but one at a time. An exception from one ends the
// command, and reaches its caller.
struct Control {
  const std::atomic<bool>* stop = nullptr;        // a signal handler may set it
  std::function<void(const Progress&)> progress;  // called up to ten times a second
  std::function<void(const Message&)> warn;       // of trouble that the command has got over
  const Files* files = &disk();

  const std::atomic<bool>& stop_flag() const {
    static const std::atomic<bool> never = false;
    return stop != nullptr ? *stop : never;
  }
  void throw_if_stopped() const {
    if (stop_flag()) throw Interrupted();
  }

  Loader loader(const Settings& settings) const { return {files, settings.encoding, warn}; }
};

// Passes progress from any number of threads to Control::progress, at the rate that it promises.
class ProgressReporter {
 public:
  explicit ProgressReporter(const Control& control) : control_(control) {}

  // Calls `measure` only if a report is due. It never waits, since another offer will soon come.
  void offer(const std::function<Progress()>& measure) {
    if (!control_.progress) return;
    const std::unique_lock lock(mutex_, std::try_to_lock);
    const auto now = std::chrono::steady_clock::now();
    if (!lock || now - last_ < std::chrono::milliseconds(100)) return;
    last_ = now;
    control_.progress(measure());
  }

  // No report is made while this is held.
  [[nodiscard]] std::unique_lock<std::mutex> pause() { return std::unique_lock(mutex_); }

 private:
  const Control& control_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace truehit
