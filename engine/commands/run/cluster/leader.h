// Rank 0 of a run on several machines. It does all that one process would, but a slice of trials is
// rolled by whichever rank has a free slot.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "engine/commands/run/checkpoint/fingerprint.h"
#include "engine/commands/run/cluster/network.h"
#include "engine/commands/run/cluster/protocol.h"
#include "engine/methods/tally/sampler.h"

namespace truehit {

// Serves one run at most.
class Leader {
 public:
  explicit Leader(Network& network);
  ~Leader();  // dismisses the workers, and waits until all are gone
  Leader(const Leader&) = delete;
  Leader& operator=(const Leader&) = delete;

  // Waits for every worker, and gives the number of slots, this rank's included. Throws an
  // InputError if one has failed or has read other inputs.
  unsigned gather(const Fingerprint& fingerprint, unsigned threads);

  // What `local`, the case's sampler, would give or throw. Any number of threads may call it.
  std::optional<Tally> roll(const Sampler& local, const RollOrder& order,
                            const std::atomic<bool>& stop);

 private:
  // Room for one order on one rank.
  struct Slot {
    unsigned rank = 0;
    std::optional<std::string> reply;
    std::condition_variable replied;
  };

  void listen();
  std::optional<Tally> roll_elsewhere(std::size_t slot, const RollOrder& order,
                                      const std::atomic<bool>& stop);

  Network& network_;
  std::mutex mutex_;  // guards all below, but for the listener
  std::condition_variable changed_;
  std::vector<std::string> greetings_;                 // each rank's first message
  std::vector<std::optional<std::string>> farewells_;  // why a rank left, once it has
  std::deque<Slot> slots_;
  std::deque<std::size_t> free_slots_;
  std::thread listener_;
};

}  // namespace truehit
