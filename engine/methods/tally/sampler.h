// The interface of the vector sampler and the reference sampler.
#pragma once

#include <atomic>
#include <optional>

#include "engine/methods/tally/tally.h"
#include "engine/methods/tally/trials.h"

namespace truehit {

enum class SamplerKind : std::uint8_t { kVector, kReference };

// Rolls the trials of one case. Any number of threads may call roll() at once.
class Sampler {
 public:
  virtual ~Sampler() = default;

  // The tally of a range equals the merged tallies of its chunks. Throws the TrialError of the
  // first chunk that has one. Returns nothing, without delay, once `stop` is set.
  virtual std::optional<Tally> roll(StreamKey key, TrialRange range,
                                    const std::atomic<bool>& stop) const = 0;
};

}  // namespace truehit
