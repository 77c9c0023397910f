#include "engine/methods/exact/continuous/strata.h"

#include <algorithm>
#include <cmath>

#include "engine/methods/exact/tables/distribution.h"

namespace truehit::exact {

Interval overlap(Interval a, Interval b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

Interval image_of(Interval range, double offset, double scale) {
  const auto [low, high] = std::minmax({offset + scale * range.low, offset + scale * range.high});
  return {low, high};
}

Interval product_of(Interval a, Interval b) {
  const auto [low, high] =
      std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {low, high};
}

Interval reciprocal_of(Interval range) {
  return {1 / range.high, 1 / range.low};
}

double nearest_in(Interval range) {
  return std::max({0.0, range.low, -range.high});
}

double furthest_in(Interval range) {
  return std::max(-range.low, range.high);
}

Stratum image_of(const Stratum& part, double offset, double scale) {
  return {part.chance, offset + scale * part.mean, std::abs(scale) * part.deviation,
          image_of(part.range, offset, scale)};
}

Stratum pooled(const Stratum& a, const Stratum& b) {
  if (a.chance == 0 || b.chance == 0) return a.chance == 0 ? b : a;
  const double chance = a.chance + b.chance;
  const double a_share = a.chance / chance;
  const double b_share = b.chance / chance;
  const double gap = b.mean - a.mean;
  // The law of total variance, in a form whose squares cannot overflow.
  return {chance,
          b_share < 0.5 ? a.mean + b_share * gap : b.mean - a_share * gap,
          std::hypot(std::sqrt(a_share) * a.deviation, std::sqrt(b_share) * b.deviation,
                     std::sqrt(a_share * b_share) * gap),
          {std::min(a.range.low, b.range.low), std::max(a.range.high, b.range.high)}};
}

Stratum sum_of(const Stratum& a, const Stratum& b) {
  return {chance_of_both(a.chance, b.chance),
          a.mean + b.mean,
          std::hypot(a.deviation, b.deviation),
          {a.range.low + b.range.low, a.range.high + b.range.high}};
}

// The variance is E a^2 E b^2 - (E a E b)^2, multiplied out so that nothing cancels.
Stratum product_of(const Stratum& a, const Stratum& b) {
  return {chance_of_both(a.chance, b.chance), a.mean * b.mean,
          std::hypot(a.deviation * b.deviation, a.mean * b.deviation, b.mean * a.deviation),
          product_of(a.range, b.range)};
}

std::vector<Stratum> combine_layers(const std::vector<Stratum>& a, const std::vector<Stratum>& b,
                                    Stratum (*combine)(const Stratum&, const Stratum&),
                                    Budget& budget) {
  budget.spend(50 + std::uint64_t{60} * a.size() * b.size());
  std::vector<Stratum> layers(std::max(a.size(), b.size()));
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      if (a[i].chance == 0 || b[j].chance == 0) continue;
      Stratum& layer = layers[std::max(i, j)];
      layer = pooled(layer, combine(a[i], b[j]));
    }
  }
  return layers;
}

int StrataPool::place_of(double value) const {
  constexpr double kPlacesPerDoubling = 2;
  const double distance = std::fmin(std::abs(value - centre_) / spread_, 1e300);
  const int place = 1 + static_cast<int>(kPlacesPerDoubling * std::log2(1 + distance));
  return value < centre_ ? -place : place;
}

void StrataPool::add(const Stratum& stratum) {
  const auto [entry, is_new] =
      pools_.try_emplace({place_of(stratum.range.low), place_of(stratum.range.high)}, stratum);
  if (!is_new) entry->second = pooled(entry->second, stratum);
}

std::vector<Stratum> StrataPool::strata() const {
  std::vector<Stratum> all;
  all.reserve(pools_.size());
  for (const auto& [places, pool] : pools_) all.push_back(pool);
  return all;
}

}  // namespace truehit::exact
