// Any rank but 0 of a run on several machines. It rolls what the leader asks for.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "engine/commands/run/checkpoint/fingerprint.h"
#include "engine/commands/run/cluster/network.h"
#include "engine/commands/run/cluster/protocol.h"

namespace truehit {

// Serves one run at most.
class Worker {
 public:
  // Like Sampler::roll. Each slot has one of its own, and calls it from one thread.
  using Roll = std::function<std::optional<Tally>(const RollOrder&, const std::atomic<bool>& stop)>;

  explicit Worker(Network& network) : network_(network) {}
  ~Worker();  // tells the leader that it is gone, and waits to be dismissed
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  unsigned slots(unsigned threads) const {
    return cluster::slots_of_rank(threads, network_.size());
  }

  // Returns once it is dismissed. Each slot gets a copy of `roll`.
  void serve(const Fingerprint& fingerprint, unsigned slots, const Roll& roll);

  // Says why it cannot serve, for the leader to report.
  void excuse(std::string reason) { excuse_ = std::move(reason); }

 private:
  Network& network_;
  bool dismissed_ = false;
  std::string excuse_ = "It was given another command.";
};

}  // namespace truehit
