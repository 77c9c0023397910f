// All that a run's tallies depend on. Two runs may share tallies only if theirs are equal.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "engine/methods/tally/bytes.h"

namespace truehit {

// A checksum of each part, so that a refusal can say what changed.
struct Fingerprint {
  enum Part : std::uint8_t {
    kRelease,
    kEngine,
    kRules,
    kCases,
    kSeed,
    kTrials,
    kPrecision,
    kParts
  };

  std::array<std::uint64_t, kParts> sums{};

  void add(Part part, const ByteWriter& more);

  // Such as "the seed, the trials". Empty if the two are equal.
  std::string differences(const Fingerprint& other) const;

  void write(ByteWriter& out) const;
  static Fingerprint read(ByteReader& in);
};

}  // namespace truehit
