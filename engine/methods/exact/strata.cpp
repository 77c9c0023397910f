#include "engine/methods/exact/strata.h"

#include <algorithm>
#include <cmath>

namespace truehit::exact {

int StrataPool::place_of(double value) const {
  constexpr double kPlacesPerDoubling = 2;
  const double distance = std::fmin(std::abs(value - centre_) / spread_, 1e300);
  const int place = 1 + static_cast<int>(kPlacesPerDoubling * std::log2(1 + distance));
  return value < centre_ ? -place : place;
}

void StrataPool::add(const Stratum& stratum) {
  const auto [entry, is_new] =
      pools_.try_emplace({place_of(stratum.range.low), place_of(stratum.range.high)}, stratum);
  if (is_new) return;
  Stratum& pool = entry->second;
  const double chance = pool.chance + stratum.chance;
  const double old_share = pool.chance / chance;
  const double new_share = stratum.chance / chance;
  const double gap = stratum.mean - pool.mean;
  // The law of total variance, in a form whose squares cannot overflow.
  pool = {
      chance,
      new_share < 0.5 ? pool.mean + new_share * gap : stratum.mean - old_share * gap,
      std::hypot(std::sqrt(old_share) * pool.deviation, std::sqrt(new_share) * stratum.deviation,
                 std::sqrt(old_share * new_share) * gap),
      {std::min(pool.range.low, stratum.range.low), std::max(pool.range.high, stratum.range.high)}};
}

std::vector<Stratum> StrataPool::strata() const {
  std::vector<Stratum> all;
  all.reserve(pools_.size());
  for (const auto& [places, pool] : pools_) all.push_back(pool);
  return all;
}

}  // namespace truehit::exact
