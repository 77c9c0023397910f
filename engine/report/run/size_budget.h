// How much of a run a format shows. Layout apart, this is all that its formats differ in.
#pragma once

#include <cstdint>
#include <limits>

namespace truehit::report {

inline constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

struct SizeBudget {
  std::uint64_t rows = kNoLimit;                // of the whole run, which its scenarios share
  std::uint64_t sweep_cases = kNoLimit;         // a longer sweep is thinned
  std::uint64_t scenario_cases = kNoLimit;      // a scenario that would list more is thinned whole
  std::uint64_t thinned_cases = kNoLimit;       // what thinning leaves, besides failures
  std::uint64_t two_input_cases = kNoLimit;     // a longer sweep of two inputs becomes a grid
  std::uint64_t unfolded_scenarios = kNoLimit;  // in a run of more, those that pass are folded
  std::uint64_t failures = 100'000;             // cases whose reasons are listed
  std::uint64_t uncertain_rows = kNoLimit;
  std::uint64_t table_cases = kNoLimit;  // further cases go on in a new table
  std::uint64_t chart_marks = 0;         // points, cells and bars
};

// Whether `index` is kept when `count` places are thinned to at most `most`, which is 2 or more.
// The first and the last are kept, and those between at one stride.
constexpr bool survives_thinning(std::uint64_t index, std::uint64_t count, std::uint64_t most) {
  if (count <= most) return true;
  const std::uint64_t stride = (count + most - 3) / (most - 1);
  return index % stride == 0 || index + 1 == count;
}

}  // namespace truehit::report
