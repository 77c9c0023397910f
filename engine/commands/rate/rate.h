// The `rate` command: a chance as people write it: a count, a percentage, a fraction or odds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/evaluate/control.h"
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

struct RateResult {
  double chance = 0;
  // The odds: in lowest whole terms if those are small, and otherwise with the smaller as 1.
  double ways_for = 0;
  double ways_against = 0;
  std::optional<CountEvidence> count;
};

struct RateRequest {
  std::string text;  // "6/10", "6 of 10", "25%", "0.25", "1 in 4", "1 to 3" or "3 to 1 against"
};

// Throws an InputError that lists the forms.
RateResult rate(const RateRequest& request, const Settings& settings, const Control& control);

}  // namespace truehit
