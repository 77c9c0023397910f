// Gets a case's trials: from the checkpoint if it has them, else from this machine or the cluster.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "engine/commands/run/run_case.h"
#include "engine/evaluate/evaluation.h"
#include "engine/methods/tally/sampler.h"

namespace truehit {

// A pilot's trials are independent of the sample's.
enum class Stream : std::uint8_t { kSample, kPilot };

class CaseRoller {
 public:
  CaseRoller(std::size_t index, Evaluation& evaluation, const Case& source,
             const CaseContext& context)
      : index_(index), evaluation_(evaluation), source_(source), context_(context) {}

  // Adds the stream's next trials to `tally` until it has `trials`. False if it was stopped.
  // The checkpoint numbers the calls, so a resumed case must repeat them in order.
  bool extend(Tally& tally, std::uint64_t trials, Stream stream);

 private:
  std::optional<Tally> roll(StreamKey key, TrialRange range);
  std::optional<Tally> roll_and_save(StreamKey key, TrialRange range, Stream stream);

  std::size_t index_;
  Evaluation& evaluation_;
  const Case& source_;
  const CaseContext& context_;
  std::unique_ptr<Sampler> sampler_;  // made when it is first needed
  std::uint64_t steps_ = 0;
};

}  // namespace truehit
