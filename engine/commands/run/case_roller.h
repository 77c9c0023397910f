// Gets a case's trials: from the checkpoint if it has them, else from this machine or the cluster.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "engine/commands/run/checkpoint/format.h"
#include "engine/commands/run/run_case.h"

namespace truehit {

class CaseRoller {
 public:
  CaseRoller(std::size_t index, Evaluation& evaluation, const Case& source,
             const CaseContext& context);

  // Add trials to `tally` until it has `trials`, and throw Interrupted on a stop. A
  // pilot's trials are independent of the sample's. The checkpoint numbers the calls, so a resumed
  // case must repeat them in order.
  void extend_pilot(Tally& tally, std::uint64_t trials);
  void extend_sample(Tally& tally, std::uint64_t trials);

  // The trials that other releases rolled, with which the sample begins.
  const checkpoint::Record& carried() const { return carried_; }

  // How often the checkpoint's trials were carried over; 0 if this case has none of them.
  std::uint64_t generation() const { return generation_; }

 private:
  struct Stream {
    StreamKey key;
    std::uint64_t next_trial = 0;  // the start of a chunk
  };

  void extend(Tally& tally, std::uint64_t trials, Stream& stream);
  std::optional<Tally> roll(StreamKey key, TrialRange range);
  std::optional<Tally> roll_and_save(const Stream& stream, TrialRange range);
  void require_fit(const Tally& stored, bool count_fits) const;

  std::size_t index_;
  Evaluation& evaluation_;
  const Case& source_;
  const CaseContext& context_;
  std::unique_ptr<Sampler> sampler_;  // made when it is first needed
  checkpoint::Record carried_;
  std::uint64_t generation_ = 0;
  Stream sample_;
  Stream pilot_;
  std::uint64_t steps_ = 0;
};

}  // namespace truehit
