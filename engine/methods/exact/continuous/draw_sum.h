// The distribution of a sum of independent, scaled, continuous draws.
#pragma once

#include <cmath>
#include <compare>
#include <cstdint>
#include <vector>

#include "engine/methods/exact/budget.h"
#include "engine/text/interval.h"

namespace truehit::exact {

struct Law;  // laws.h

// `scale` times a value from `low` to `high`. Without a law it is a uniform draw, or a standard
// normal one if unbounded.
struct ScaledDraw {
  std::uint64_t draw = 0;  // identifies the roll, which several sums may share
  double scale = 1;
  double low = 0;
  double high = 0;
  const Law* law = nullptr;
  // The rolls, ascending, that a value with a law was made from. If none, it counts as a roll.
  const std::vector<std::uint64_t>* sources = nullptr;

  bool is_normal() const { return !law && std::isinf(high); }
  bool is_uniform() const { return !law && !std::isinf(high); }
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted <=>.
  auto operator<=>(const ScaledDraw&) const = default;
};

// Sorted by draw. The summands are independent: no roll is in two of them.
using DrawSum = std::vector<ScaledDraw>;

// The chance that a sum lies in a window, and its mean and deviation given that it does.
struct TruncatedMoments {
  double chance = 0;  // 0 only if it is impossible
  double mean = 0;
  double deviation = 0;
};

// For a sum whose draws are all uniform or all normal.
TruncatedMoments truncated_moments(const DrawSum& draws, Interval window, Budget& budget);

// For a sum of normal draws only, which takes no time worth counting.
TruncatedMoments truncated_normals(const DrawSum& draws, Interval window);

// The deviation of the normal draws in a sum.
double deviation_of(const DrawSum& draws);

// The range of the sum. A normal one is cut where its tail is too small for a double.
Interval support_of(const DrawSum& draws);

}  // namespace truehit::exact
