// Tests that allow for stray trials: rare ones that do not follow the distribution under test.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace truehit {

// A p-value that is valid although each trial may stray, independently, and at most `expected` do
// on average. `p_value(k)` must be valid for a sample in which up to k trials were changed at will.
//
// Two bounds hold, and the lower is taken. The chance of any stray is at most `expected`. And by
// Bernstein's inequality, more than `most` stray with a chance below 1e-17, which is neglected.
template <typename PValue>
double allowing_for_strays(double expected, const PValue& p_value) {
  constexpr double kLogOdds = 40;
  const double plain = p_value(std::uint64_t{0});
  const double unless_any = std::min(1.0, plain + expected);
  if (expected <= 1e-3 * plain) return unless_any;
  const double most = expected + std::sqrt(2 * kLogOdds * expected) + 2 * kLogOdds / 3;
  return std::min(unless_any, p_value(static_cast<std::uint64_t>(std::ceil(most))));
}

// The count that is nearest to `expected`, of those that `strays` trials could have made `count`.
inline std::uint64_t count_without_strays(std::uint64_t count, double expected,
                                          std::uint64_t strays) {
  const auto nearest = static_cast<std::uint64_t>(std::round(std::max(0.0, expected)));
  return std::clamp(nearest, count - std::min(count, strays), count + strays);
}

}  // namespace truehit
