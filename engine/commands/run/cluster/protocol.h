// What rank 0, the leader, and the other ranks, its workers, say to each other.
//
// A worker's last message is kGone and the leader's is kDismissed. A rank listens until it has
// heard the other's, whatever went wrong, so no rank is left waiting and no message is left unread.
// A rank that dies says nothing, and it is for the Network to end the run then.
#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/methods/tally/bytes.h"
#include "engine/methods/tally/sampler.h"

namespace truehit {

// Some trials of one case.
struct RollOrder {
  std::uint64_t case_index = 0;  // in the whole run
  StreamKey key;
  TrialRange range;
};

namespace cluster {

// The first word of a message, and what follows it.
enum Kind : std::uint8_t {
  kReady,       // worker: its slots, its fingerprint
  kRoll,        // leader: a slot, an order
  kRolled,      // worker: the slot, a tally
  kTrialError,  // worker: the slot, the message
  kFailed,      // worker: the slot, any other error's message
  kDismissed,   // leader
  kGone,        // worker: why, if it left before it was dismissed
};

// The leader has a thread waiting on each slot, and its pool has room for this many.
inline constexpr unsigned kMostSlots = 256;

// How many orders a rank takes at once. In a large cluster, an order has several threads.
constexpr unsigned slots_of_rank(unsigned threads, unsigned ranks) {
  return std::min(threads, std::max(kMostSlots / ranks, 1U));
}

}  // namespace cluster
}  // namespace truehit
