// Any rank but 0 of a run on several machines. It solves, rolls and judges what the leader asks
// for.
#pragma once

#include <span>
#include <string>
#include <utility>

#include "engine/commands/run/cluster/network.h"
#include "engine/commands/run/run.h"

namespace truehit {

// Serves one run at most.
class Worker {
 public:
  explicit Worker(Network& network) : network_(network) {}
  ~Worker();  // tells the leader that it is gone, and waits to be dismissed
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  // Works for a leader that runs the same scenarios, and returns once it is dismissed.
  void serve(std::span<const Scenario> scenarios, const RunOptions& options,
             const Settings& settings);

  // Says why it cannot serve, for the leader to report.
  void excuse(std::string reason) { excuse_ = std::move(reason); }

 private:
  Network& network_;
  bool dismissed_ = false;
  std::string excuse_ = "It was given another command.";
};

}  // namespace truehit
