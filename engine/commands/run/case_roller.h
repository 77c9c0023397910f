// Gets a case's trials from their source, a step at a time, and counts them for the run.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>

#include "engine/commands/run/checkpoint/format.h"
#include "engine/commands/run/run_case.h"

namespace truehit {

// It keeps the trials in the evaluation's tally.
class CaseRoller {
 public:
  CaseRoller(const Batch::Entry& entry, Evaluation& evaluation, const CaseContext& context);

  // Trials before this call are a pilot's, and are dropped. The sample is independent of them, and
  // begins with any trials that were carried over from other releases.
  void begin_sample();

  // The size of a sample that seeks no precision, once it is begun: the case's trials, or fewer if
  // those are a default that would take too long. Throws Interrupted on a stop.
  std::uint64_t settle_trials();
  bool has_lowered_trials() const { return trials_ < entry_.source.trials; }

  std::size_t case_index() const { return entry_.index; }

  // Adds trials until the tally has `trials`, and throws Interrupted on a stop. The checkpoint
  // numbers the calls, so a resumed case must repeat them in order.
  void extend_to(std::uint64_t trials);

  // After an error, counts the trials that the case was still to roll as done.
  void give_up() { count_done((context_.options.precision > 0 ? planned_ : trials_) - done_); }

  // For each output, the carried trials that lack it; empty if none were carried.
  std::span<const std::uint64_t> missed() const { return carried_.missed; }

  // How often the checkpoint's trials were carried over; 0 if this case has none of them.
  std::uint64_t generation() const { return generation_; }

 private:
  const Sampler& sampler();
  void count_done(std::uint64_t trials);

  const Batch::Entry& entry_;
  Evaluation& evaluation_;
  const CaseContext& context_;
  std::unique_ptr<Sampler> sampler_;  // made when it is first needed
  std::uint64_t trials_;
  checkpoint::Record carried_;
  std::uint64_t generation_ = 0;
  StreamKey key_;  // of the sample
  bool in_pilot_ = true;
  std::uint64_t next_trial_ = 0;  // the start of a chunk
  std::uint64_t steps_ = 0;
  std::uint64_t planned_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
};

}  // namespace truehit
