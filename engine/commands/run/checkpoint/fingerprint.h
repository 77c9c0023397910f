// All that a run's tallies depend on. Ranks must agree in every part, and a checkpoint in every
// part but the release.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "engine/methods/tally/bytes.h"

namespace truehit {

// A checksum of each part, so that a refusal can say what changed.
struct Fingerprint {
  // The numbers are places in a checkpoint's header.
  enum Part : std::uint8_t {
    kRelease = 0,
    kSampler = 1,
    kRules = 2,
    kCases = 3,
    kSeed = 4,
    kTrials = 5,
    kPrecision = 6,
  };
  static constexpr std::size_t kParts = 7;

  std::array<std::uint64_t, kParts> sums{};

  void add(Part part, const ByteWriter& more);

  // Such as "the seed, the trials". Empty if the two are equal.
  std::string differences(const Fingerprint& other) const;

  void write(ByteWriter& out) const;
  static Fingerprint read(ByteReader& in);
};

}  // namespace truehit
