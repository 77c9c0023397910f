// Rank 0 of a run on several machines. It knows the slots of every rank, and talks to them.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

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
  unsigned gather(const cluster::Terms& terms, unsigned threads);

  // A thread's hold on a slot. One that has a slot gets the same again, so with a thread for each
  // slot, none waits for another.
  class Lease {
   public:
    Lease(Leader& leader, const std::atomic<bool>& stop);
    ~Lease();
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    explicit operator bool() const { return is_held_; }  // false after a stop
    bool is_local() const { return leader_.slots_[slot_].rank == 0; }

    // Sends a message to the slot, and gives its whole reply, or nothing on a stop. Throws a
    // SystemError if the rank has failed.
    std::optional<std::string> ask(cluster::Kind kind, const ByteWriter& body) const;

   private:
    Leader& leader_;
    const std::atomic<bool>& stop_;
    std::size_t slot_ = 0;
    bool is_held_ = false;
    bool is_outermost_ = false;
  };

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

  Network& network_;
  std::mutex mutex_;  // guards all below, but for the listener
  std::condition_variable changed_;
  std::vector<std::string> greetings_;                 // each rank's first message
  std::vector<std::optional<std::string>> farewells_;  // why a rank left, once it has
  std::deque<Slot> slots_;
  std::deque<std::size_t> free_slots_;
  std::map<std::thread::id, std::size_t> held_slots_;
  std::thread listener_;
};

}  // namespace truehit
