#include "engine/methods/exact/draw_sum.h"

#include <algorithm>
#include <array>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>

namespace truehit::exact {
namespace {

// The sums below alternate in sign, and lose a digit for every few terms or for every tenfold
// difference between two widths.
using Wide = boost::multiprecision::cpp_bin_float_50;

double deviation_of(const Terms& normals) {
  double deviation = 0;
  for (const Term& term : normals) deviation = std::hypot(deviation, term.scale);
  return deviation;
}

Portion portion_of_normals(const Terms& terms, Interval window) {
  const double deviation = deviation_of(terms);
  if (window == Interval{}) return {1, 0, deviation * deviation};
  // In the upper half erfc keeps its digits, and near the middle erf does.
  const double side = window.low + window.high < 0 ? -1 : 1;
  const auto [near, far] = std::minmax({side * window.low, side * window.high});
  const double a = near / deviation / std::numbers::sqrt2;
  const double b = far / deviation / std::numbers::sqrt2;
  const double chance = (a < 0.5 ? std::erf(b) - std::erf(a) : std::erfc(a) - std::erfc(b)) / 2;
  if (chance < kLeastChance) return {kLeastChance, side * near, std::nullopt};
  const double density_drop = -std::exp(-a * a) * std::expm1((a - b) * (a + b)) *
                              std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  return {chance, side * deviation * density_drop / chance, std::nullopt};
}

Portion portion_of_one(const Term& term, Interval window) {
  const Interval reach = reach_of({term});
  const double low = std::max(reach.low, window.low);
  const double width = std::min(reach.high, window.high) - low;
  if (width <= 0) return {};
  return {both(1, width / (reach.high - reach.low)), low + width / 2, width * width / 12};
}

// The density of a sum of n draws, uniform from 0 to w[i], is the sum over the corners c of their
// box of sign(c) * (x - c)^(n - 1) / ((n - 1)! * w[0] * ... * w[n - 1]), where x > c. This gives
// the corners below `end`, each with the sum of the signs of all that coincide there.
std::map<Wide, Wide> corners_below(const std::vector<Wide>& widths, const Wide& end, Meter& meter) {
  std::map<Wide, Wide> corners{{0, 1}};
  for (const Wide& width : widths) {
    meter.spend(400 * corners.size());
    meter.check_room(500 * corners.size());
    for (const auto& [corner, sign] : std::map(corners)) {
      if (corner + width < end) corners[corner + width] -= sign;
    }
  }
  return corners;
}

// The integrals of 1, x and x^2 times that density, from `from` to `to`.
std::array<Wide, 3> integrate(const std::vector<Wide>& widths, const Wide& from, const Wide& to,
                              Meter& meter) {
  const auto n = static_cast<int>(widths.size());
  std::array<Wide, 3> sums;
  Wide magnitude = 0;
  for (const auto& [corner, sign] : corners_below(widths, to, meter)) {
    meter.spend(6000);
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

Portion portion_of_uniforms(const Terms& terms, Interval window, Meter& meter) {
  meter.spend(1000 * terms.size());
  Wide lowest = 0;
  Wide total = 0;
  std::vector<Wide> widths;
  for (const Term& term : terms) {
    const Interval reach = reach_of({term});
    lowest += reach.low;
    total += widths.emplace_back(Wide(reach.high) - reach.low);
  }
  const Wide from = std::max<Wide>(window.low - lowest, 0);
  const Wide to = std::min<Wide>(window.high - lowest, total);
  if (from >= to) return {};
  if (to - from == total) {
    Wide squares = 0;
    for (const Wide& width : widths) squares += width * width;
    return {1, static_cast<double>(lowest + total / 2), static_cast<double>(squares / 12)};
  }
  // The density is symmetric, and the lower half has fewer corners to cancel.
  const bool mirror = from + to > total;
  const auto [chance, first, second] = mirror ? integrate(widths, total - to, total - from, meter)
                                              : integrate(widths, from, to, meter);
  const Wide mean = first / chance;
  return {both(1, static_cast<double>(chance)),
          static_cast<double>(lowest + (mirror ? total - mean : mean)),
          std::max(0.0, static_cast<double>(second / chance - mean * mean))};
}

}  // namespace

bool Term::is_normal() const {
  return std::isinf(high);
}

Portion portion_of(const Terms& terms, Interval window, Meter& meter) {
  meter.spend(100);
  if (window.low >= window.high) return {};
  if (terms.front().is_normal()) return portion_of_normals(terms, window);
  if (terms.size() == 1) return portion_of_one(terms.front(), window);
  return portion_of_uniforms(terms, window, meter);
}

Interval reach_of(const Terms& terms) {
  constexpr double kDeviations = 38;
  if (terms.front().is_normal()) {
    return {-kDeviations * deviation_of(terms), kDeviations * deviation_of(terms)};
  }
  Interval reach{0, 0};
  for (const Term& term : terms) {
    reach.low += term.scale * (term.scale > 0 ? term.low : term.high);
    reach.high += term.scale * (term.scale > 0 ? term.high : term.low);
  }
  return reach;
}

}  // namespace truehit::exact
