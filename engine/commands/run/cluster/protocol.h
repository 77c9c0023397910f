// What rank 0, the leader, and the other ranks, its workers, say to each other.
//
// Each slot of a worker has a conversation of its own, in which the two sides take turns. The
// leader orders cases, which the slot solves, rolls and judges. The slot asks the leader for any
// step of trials that would take long. The leader then orders slices of it from every slot that is
// free, and from this one, before it answers.
//
// A worker's last message is kGone and the leader's is kDismissed. A rank listens until it has
// heard the other's, whatever went wrong, so no rank is left waiting and no message is left unread.
// A rank that dies says nothing, and it is for the Network to end the run then.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "engine/commands/run/checkpoint/fingerprint.h"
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

// The first word of a message. But for kReady, kDismissed and kGone, the second is the slot.
// A worker's news is what it has added to the run's counts, and the records that it has to save.
enum Kind : std::uint8_t {
  kReady,       // worker: its slots, its terms
  kRoll,        // leader: an order
  kRolled,      // worker: a tally
  kTrialError,  // worker: the message
  kFailed,      // worker: any other error's message
  kDismissed,   // leader
  kGone,        // worker: why, if it left before it was dismissed
  kCases,       // leader: the first, the end, the levels, the checkpoint's state and its records
  kJudged,      // worker: news, the results of the first few
  kLongStep,    // worker: news, the step's number, an order
  kStepDone,    // leader: the trials read back and rolled, an error's message or a tally
};

// The leader has a thread waiting on each slot, and its pool has room for this many.
inline constexpr unsigned kMostSlots = 256;

// How many orders a rank takes at once. In a large cluster, an order has several threads.
constexpr unsigned slots_of_rank(unsigned threads, unsigned ranks) {
  return std::min(threads, std::max(kMostSlots / ranks, 1U));
}

// Cases are ordered for about this long at a time, which hides the time that messages take.
inline constexpr std::chrono::duration<double> kOrderTime{0.03};

// A slot leaves the rest of an order after this long, so that others can share cases that prove
// slow.
inline constexpr std::chrono::duration<double> kLongestOrder = 4 * kOrderTime;

void write_order(ByteWriter& out, const RollOrder& order);
RollOrder read_order(ByteReader& in);

// All that a case's result depends on, in which the ranks must agree.
struct Terms {
  Fingerprint trials;
  std::uint64_t judging = 0;  // a checksum of what a checkpoint lets change
};

Terms terms_of(const Batch& batch, const RunOptions& options, const Settings& settings);

}  // namespace cluster
}  // namespace truehit
