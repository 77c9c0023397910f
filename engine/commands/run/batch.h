// The cases of some scenarios, numbered in one sequence, and their check before any is rolled.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/commands/run/run.h"
#include "engine/scenario/scenario.h"

namespace truehit {

class Batch {
 public:
  // If a precision is sought, a case's `trials` is the most that it may roll. Throws an InputError
  // if a rule lacks the figure to sort by.
  Batch(std::span<const Scenario> scenarios, const RunOptions& options);

  struct Entry {
    std::size_t index = 0;  // in the batch
    std::size_t scenario = 0;
    const Rule& rule;
    Case source;
    const Scenario& whole;
    const Measure* sorted_by = nullptr;
  };

  std::size_t size() const { return starts_.back(); }
  Entry operator[](std::size_t index) const;
  std::size_t scenario_of(std::size_t index) const;
  std::span<const Scenario> scenarios() const { return scenarios_; }

  std::string sort_name() const;  // empty unless the run is sorted
  bool sorts_lowest_first() const { return lowest_first_; }
  double share_of(double alpha) const { return alpha / static_cast<double>(size()); }

  struct Workload {
    std::uint64_t tests = 0;  // the most that can raise a false alarm
    double trials = 0;
  };

  // Binds every case, in parallel, calling `checked` after each. Throws an InputError that names
  // the refused cases of every scenario. It skips the rest once `stop` is set.
  Workload check(bool with_exact, const std::atomic<bool>& stop,
                 const std::function<void()>& checked) const;

 private:
  std::span<const Scenario> scenarios_;
  std::optional<std::uint64_t> trials_;  // in place of every case's own
  std::vector<std::size_t> starts_;      // each scenario's first case, then the size
  std::vector<Measure> sorted_by_;       // for each scenario, if the run is sorted
  bool lowest_first_ = false;
};

// What a run's reports need to know of a scenario before its first case.
ScenarioFacts describe_scenario(const Scenario& scenario);

}  // namespace truehit
