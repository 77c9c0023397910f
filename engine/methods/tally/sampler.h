// The interface of the vector sampler and the reference sampler, and how they number trials.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/methods/tally/tally.h"

namespace truehit {

// A chunk has random streams of its own, so chunks can be rolled in any order and anywhere.
inline constexpr std::uint64_t kChunkTrials = std::uint64_t{1} << 16;

// Trials first, first + 1, ... of a case. `first` is a multiple of kChunkTrials, and so is `count`
// unless these are the case's last.
struct TrialRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

// The key that determines all of a case's random streams.
struct StreamKey {
  std::uint64_t seed = 1;
  std::uint64_t case_hash = 0;
};

// Hashes the id with 64-bit FNV-1a, which unlike std::hash is the same everywhere.
constexpr StreamKey stream_key(std::uint64_t seed, std::string_view case_id) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : case_id) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return {seed, hash};
}

// The key of trials that only decide the size of the sample under `key`.
constexpr StreamKey pilot_key(StreamKey key) {
  return {key.seed, ~key.case_hash};
}

enum class SamplerKind : std::uint8_t { kVector, kReference };

// Rolls the trials of one case. Any number of threads may call roll() at once.
class Sampler {
 public:
  virtual ~Sampler() = default;

  // The tally of a range equals the merged tallies of its chunks. Throws the TrialError of the
  // first chunk that has one. Returns nothing, without delay, once `stop` is set.
  virtual std::optional<Tally> roll(StreamKey key, TrialRange range,
                                    const std::atomic<bool>& stop) const = 0;

  // Rolls the first `trials` as roll() does, and gives their work in seconds of one ordinary core.
  // It is counted from their steps, so it is the same on every machine.
  virtual std::optional<double> counted_seconds(StreamKey key, std::uint64_t trials,
                                                const std::atomic<bool>& stop) const = 0;
};

}  // namespace truehit
