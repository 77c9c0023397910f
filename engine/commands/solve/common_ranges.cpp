// What the answers to several targets, or in several cases, have in common.
#include <algorithm>

#include "engine/commands/solve/solve.h"

namespace truehit {
namespace {

// Either interval is empty if its ends are the wrong way round.
struct MetRange {
  Interval ends;
  Interval with_slack;

  double lowest() const { return std::min(ends.low, with_slack.low); }
  double highest() const { return std::max(ends.high, with_slack.high); }
};

MetRange met_range(const ProbeRange& range) {
  const Interval ends{range.low.at, range.high.at};
  return {ends, range.with_slack.value_or(ends)};
}

Interval intersection(Interval a, Interval b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

// Two searches may put one crossing a last bit apart, and then each end lies within the other's
// slack. A strict target has no slack beyond its end, and nor has a figure that jumps there.
std::optional<MetRange> shared_part(const MetRange& a, const MetRange& b) {
  const Interval ends = intersection(a.ends, b.ends);
  const Interval with_slack = intersection(a.with_slack, b.with_slack);
  if (ends.low <= ends.high) return MetRange{ends, with_slack};
  if (!with_slack.contains(ends.low) || !with_slack.contains(ends.high)) return std::nullopt;
  return MetRange{{ends.high, ends.high}, with_slack};
}

}  // namespace

std::vector<Interval> common_ranges(std::span<const Answer> answers) {
  std::vector<MetRange> common(1);
  for (const Answer& answer : answers) {
    std::vector<MetRange> kept;
    for (const MetRange& known : common) {
      auto range = std::ranges::partition_point(answer.ranges, [&](const ProbeRange& met) {
        return met_range(met).highest() < known.lowest();
      });
      for (; range != answer.ranges.end() && met_range(*range).lowest() <= known.highest();
           ++range) {
        if (const auto shared = shared_part(known, met_range(*range))) kept.push_back(*shared);
      }
    }
    common = std::move(kept);
  }
  std::vector<Interval> ends(common.size());
  std::ranges::transform(common, ends.begin(), &MetRange::ends);
  return ends;
}

}  // namespace truehit
