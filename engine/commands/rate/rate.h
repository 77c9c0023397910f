// A chance as people write it: a count, a percentage, a fraction or odds.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/text/interval.h"

namespace truehit {

// What a count says of the chance behind it.
struct CountEvidence {
  std::uint64_t hits = 0;
  std::uint64_t tries = 0;
  double confidence = 0;
  Interval interval;
  std::uint64_t more_tries = 0;  // that would halve its width, if the rate stayed the same
};

struct Rate {
  double chance = 0;
  // The odds: in lowest whole terms if those are small, and otherwise with the smaller as 1.
  double ways_for = 0;
  double ways_against = 0;
  std::optional<CountEvidence> count;
};

// Reads "6/10", "6 of 10", "25%", "0.25", "1 in 4", "1 to 3", "1:3" or "3 to 1 against".
// Throws an InputError that lists these.
Rate read_rate(std::string_view text, double confidence = 0.95);

}  // namespace truehit
