// The distribution of a sum of independent, scaled, continuous draws.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/methods/exact/budget.h"
#include "engine/rule/tree.h"

namespace truehit::exact {

// `scale` times one draw, which is uniform from `low` to `high`, or standard normal if those are
// infinite.
struct Term {
  std::uint64_t draw = 0;  // equal in terms that stand for the very same roll
  double scale = 1;
  double low = 0;
  double high = 0;

  bool is_normal() const;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted <=>.
  auto operator<=>(const Term&) const = default;
};

// In order of their draws, each draw once. They are all uniform or all normal.
using Terms = std::vector<Term>;

// The part of a sum's distribution that lies within some bounds.
struct Portion {
  double chance = 0;  // 0 only if it is impossible
  double mean = 0;
  std::optional<double> variance;
};

Portion portion_of(const Terms& terms, Interval window, Meter& meter);

// Bounds outside which the sum has no chance that a double can hold.
Interval reach_of(const Terms& terms);

}  // namespace truehit::exact
