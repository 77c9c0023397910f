// The distribution of a sum of independent, scaled, continuous draws.
#pragma once

#include <cmath>
#include <compare>
#include <cstdint>
#include <vector>

#include "engine/methods/exact/budget.h"
#include "engine/text/interval.h"

namespace truehit::exact {

// `scale` times a draw that is uniform from `low` to `high`, or standard normal if unbounded.
struct ScaledDraw {
  std::uint64_t draw = 0;  // identifies the roll, which several sums may share
  double scale = 1;
  double low = 0;
  double high = 0;

  bool is_normal() const { return std::isinf(high); }
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted <=>.
  auto operator<=>(const ScaledDraw&) const = default;
};

// Sorted by draw, with no draw twice. The draws are all uniform or all normal.
using DrawSum = std::vector<ScaledDraw>;

// The chance that a sum lies in a window, and its mean and deviation given that it does.
struct TruncatedMoments {
  double chance = 0;  // 0 only if it is impossible
  double mean = 0;
  double deviation = 0;
};

TruncatedMoments truncated_moments(const DrawSum& draws, Interval window, Budget& budget);

// For a sum of normal draws only, which takes no time worth counting.
TruncatedMoments truncated_normals(const DrawSum& draws, Interval window);
double deviation_of(const DrawSum& normals);

// The range of the sum. A normal one is cut where its tail is too small for a double.
Interval support_of(const DrawSum& draws);

}  // namespace truehit::exact
