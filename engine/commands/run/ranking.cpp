#include "engine/commands/run/ranking.h"

#include <algorithm>
#include <utility>

#include "engine/evaluate/rounding.h"

namespace truehit {
namespace {

// Whether a chance is so near 0 or 1 that its last digits say little of which of two is larger.
bool is_nearly_certain(const Standing& standing) {
  constexpr double kNear = 1e-12;
  const double distance = std::min(standing.value, 1 - standing.value);
  return standing.is_chance && distance < kNear && (distance != 0 || standing.is_rounded);
}

}  // namespace

Standing standing_of(const Evidence& evidence, std::optional<double> share_of, double level) {
  const Reading reading = evidence.best(share_of, level);
  Standing standing{.basis = reading.basis,
                    .value = reading.value,
                    .is_chance = evidence.is_chance(share_of),
                    .approximate = reading.approximate,
                    .is_cut_off = reading.cut_off.biases()};
  if (reading.basis == Basis::kSimulation) {
    const double slack = standing.is_chance ? 0 : evidence.mean_slack();
    standing.range = {reading.interval.low - slack, reading.interval.high + slack};
  } else if (reading.basis != Basis::kNothing) {
    standing.range = evidence.matching(reading, share_of);
  }
  standing.is_rounded = standing.is_chance && reading.basis == Basis::kFormula &&
                        (reading.value == 0 || reading.value == 1) &&
                        is_rounded(evidence.formula_reach());
  return standing;
}

Gap gap_between(const Standing& a, const Standing& b) {
  if (!a.is_sound() || !b.is_sound()) return Gap::kUnknown;
  if (a.range.high < b.range.low || b.range.high < a.range.low) return Gap::kClear;
  if (weaker(a.basis, b.basis) == Basis::kSimulation) return Gap::kWithinNoise;
  return is_nearly_certain(a) || is_nearly_certain(b) ? Gap::kWithinRounding : Gap::kNone;
}

void put_in_order(std::vector<RankedCase>& ranking, bool lowest_first) {
  const double sign = lowest_first ? -1 : 1;
  std::ranges::stable_sort(ranking, std::greater{}, [&](const RankedCase& ranked) {
    const Standing& standing = ranked.standing;
    return std::pair(standing.is_sound(), standing.is_sound() ? sign * standing.value : 0);
  });
}

}  // namespace truehit
