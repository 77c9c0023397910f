#include "engine/methods/exact/continuous/draw_sum.h"

#include <algorithm>
#include <array>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <map>
#include <numbers>
#include <utility>

#include "engine/methods/exact/tables/distribution.h"

namespace truehit::exact {
namespace {

// Inclusion and exclusion alternates in sign, and loses a digit for every few draws or for every
// tenfold difference between two widths.
using Wide = boost::multiprecision::cpp_bin_float_50;

// The deviation of a standard normal draw between `near` and `far`, given its chance and mean
// there.
double truncated_deviation(double near, double far, double chance, double mean) {
  // The general form cancels in a narrow window, where the density is all but flat.
  const double flat = (far - near) / std::sqrt(12.0);
  if ((far - near) * (1 + std::abs(near)) < 0.01) return flat;
  const auto edge = [&](double x) {
    const double density = std::exp(-x * x / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    return std::isinf(x) ? 0 : (x - mean) * (density / chance);
  };
  return std::min(flat, std::sqrt(std::clamp(1 + edge(near) - edge(far), 0.0, 1.0)));
}

TruncatedMoments truncate_uniform(const ScaledDraw& summand, Interval window) {
  const Interval support = support_of({summand});
  const double low = std::max(support.low, window.low);
  const double width = std::min(support.high, window.high) - low;
  if (width <= 0) return {};
  return {chance_of_both(1, width / (support.high - support.low)), low + width / 2,
          width / std::sqrt(12.0)};
}

// The density of a sum of n draws, uniform from 0 to w[i], is the sum over the corners c of their
// box of sign(c) * (x - c)^(n - 1) / ((n - 1)! * w[0] * ... * w[n - 1]), where x > c. This gives
// the corners below `end`, each with the sum of the signs of all that coincide there.
std::map<Wide, Wide> corners_below(const std::vector<Wide>& widths, const Wide& end,
                                   Budget& budget) {
  std::map<Wide, Wide> corners{{0, 1}};
  std::map<Wide, int> counts;
  for (const Wide& width : widths) ++counts[width];
  for (const auto& [width, count] : counts) {
    for (auto [corner, sign] : std::map(corners)) {
      // There are C(count, k) ways to go along k of the edges that have this width.
      for (int k = 1; k <= count && corner + k * width < end; ++k) {
        budget.spend(700);
        budget.check_memory(250 * corners.size());
        sign = sign * (k - 1 - count) / k;
        corners[corner + k * width] += sign;
      }
    }
  }
  return corners;
}

// The integrals of 1, x and x^2 times the density of the sum, from `from` to `to`.
std::array<Wide, 3> integrate(const std::vector<Wide>& widths, const Wide& from, const Wide& to,
                              Budget& budget) {
  const auto n = static_cast<int>(widths.size());
  std::array<Wide, 3> sums;
  Wide magnitude = 0;
  for (const auto& [corner, sign] : corners_below(widths, to, budget)) {
    budget.spend(6000);
    for (const auto& [x, end_sign] : {std::pair{to, 1}, std::pair{from, -1}}) {
      if (x <= corner) continue;
      const Wide y = x - corner;
      const Wide power = end_sign * sign * pow(y, n);
      const std::array<Wide, 3> of_y{power / n, power * y / (n + 1), power * y * y / (n + 2)};
      sums[0] += of_y[0];
      sums[1] += of_y[1] + corner * of_y[0];
      sums[2] += of_y[2] + corner * (2 * of_y[1] + corner * of_y[0]);
      magnitude += abs(of_y[0]);
    }
  }
  if (sums[0] < magnitude * 1e-33) {
    throw Unsolved("its sum of uniform draws is too long or too uneven to work out accurately");
  }
  Wide divisor = 1;
  for (int i = 0; i < n; ++i) divisor *= widths[i] * std::max(i, 1);
  for (Wide& sum : sums) sum /= divisor;
  return sums;
}

TruncatedMoments truncate_uniforms(const DrawSum& draws, Interval window, Budget& budget) {
  budget.spend(1000 * draws.size());
  Wide lowest = 0;
  Wide total = 0;
  std::vector<Wide> widths;
  for (const ScaledDraw& summand : draws) {
    const Interval support = support_of({summand});
    lowest += support.low;
    total += widths.emplace_back(Wide(support.high) - support.low);
  }
  const Wide from = std::max<Wide>(window.low - lowest, 0);
  const Wide to = std::min<Wide>(window.high - lowest, total);
  if (from >= to) return {};
  // In units of the whole range, since the variance itself may not fit a double.
  const auto root_of = [&](const Wide& variance) {
    const auto scaled = static_cast<double>(variance / (total * total));
    return std::sqrt(std::max(0.0, scaled)) * static_cast<double>(total);
  };
  if (to - from == total) {
    Wide squares = 0;
    for (const Wide& width : widths) squares += width * width;
    return {1, static_cast<double>(lowest + total / 2), root_of(squares / 12)};
  }
  // The density is symmetric, and the lower half has fewer corners to cancel. So what the window
  // has of the upper half is mirrored.
  const Wide half = total / 2;
  std::array<Wide, 3> sums;
  if (from < half) sums = integrate(widths, from, std::min(to, half), budget);
  if (to > half) {
    const auto [chance, first, second] =
        integrate(widths, total - to, total - std::max(from, half), budget);
    sums[0] += chance;
    sums[1] += total * chance - first;
    sums[2] += total * (total * chance - 2 * first) + second;
  }
  const Wide mean = sums[1] / sums[0];
  return {chance_of_both(1, static_cast<double>(sums[0])), static_cast<double>(lowest + mean),
          root_of(sums[2] / sums[0] - mean * mean)};
}

}  // namespace

double deviation_of(const DrawSum& draws) {
  double deviation = 0;
  for (const ScaledDraw& summand : draws) {
    if (summand.is_normal()) deviation = std::hypot(deviation, summand.scale);
  }
  return deviation;
}

TruncatedMoments truncated_normals(const DrawSum& draws, Interval window) {
  const double deviation = deviation_of(draws);
  if (window == Interval{}) return {1, 0, deviation};
  // The window is mirrored into the upper half. There erfc is accurate in the tail, and erf near 0.
  const double side = window.low + window.high < 0 ? -1 : 1;
  const auto [near, far] = std::minmax({side * window.low, side * window.high});
  const double a = near / deviation / std::numbers::sqrt2;
  const double b = far / deviation / std::numbers::sqrt2;
  const double chance = (a < 0.5 ? std::erf(b) - std::erf(a) : std::erfc(a) - std::erfc(b)) / 2;
  if (chance < kMinChance) return {kMinChance, side * near, 0};
  const double density_drop = -std::exp(-a * a) * std::expm1((a - b) * (a + b)) *
                              std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  return {chance, side * deviation * density_drop / chance,
          deviation * truncated_deviation(near / deviation, far / deviation, chance,
                                          density_drop / chance)};
}

TruncatedMoments truncated_moments(const DrawSum& draws, Interval window, Budget& budget) {
  budget.spend(100);
  if (window.low >= window.high) return {};
  if (draws.front().is_normal()) return truncated_normals(draws, window);
  if (draws.size() == 1) return truncate_uniform(draws.front(), window);
  return truncate_uniforms(draws, window, budget);
}

Interval support_of(const DrawSum& draws) {
  constexpr double kDeviations = 38;
  const double reach = kDeviations * deviation_of(draws);
  Interval support{0 - reach, reach};
  for (const ScaledDraw& summand : draws) {
    if (summand.is_normal()) continue;
    support.low += summand.scale * (summand.scale > 0 ? summand.low : summand.high);
    support.high += summand.scale * (summand.scale > 0 ? summand.high : summand.low);
  }
  return support;
}

}  // namespace truehit::exact
