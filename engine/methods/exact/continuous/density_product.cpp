// The chance and moments of a product or a quotient in a window, as an integral over its second
// operand y.
//
// Between breakpoints the integrand is P(y) / y^k, for a polynomial P that is not negative. Its
// closed form, a polynomial and a logarithm, cancels in a narrow window or a tail. So the range is
// cut into panels on which 1 / y^k equals the start of its Taylor series to the last bit. There the
// integrand is a polynomial, and Gauss's rule gives its integral as a sum of positive terms.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "engine/methods/exact/continuous/density.h"
#include "engine/methods/exact/continuous/strata.h"
#include "engine/methods/exact/tables/distribution.h"

namespace truehit::exact {
namespace {

// A panel reaches 1 / (8 k) of its middle to either side, so term j of the series is at most 8^-j.
// Those past this one add up to less than 2^-56.
constexpr std::size_t kSeriesDegree = 18;

struct Integrand {
  std::size_t degree = 0;      // bounds k, and what P has beyond the density of y
  std::vector<double> breaks;  // the values of y at which P changes. Some may not be finite.
  std::function<Stratum(double)> given;  // the result in the window, given y
};

// The ends of the panels that cover `range`, over which P stays the same.
std::vector<double> panels_of(Interval range, std::size_t power, Budget& budget) {
  // Next to y = 0 a product's window holds all of x on a side of 0, or none, so k is 0.
  if (range.low == 0 || range.high == 0) return {range.low, range.high};
  const double span = std::log(std::abs(range.high)) - std::log(std::abs(range.low));
  const double count = std::max(1.0, std::ceil(4 * static_cast<double>(power) * std::abs(span)));
  budget.spend(20 * count);
  std::vector<double> ends(static_cast<std::size_t>(count) + 1, range.low);
  const double ratio = std::exp(span / count);
  for (std::size_t i = 1; i < ends.size(); ++i) ends[i] = ends[i - 1] * ratio;
  ends.back() = range.high;
  return ends;
}

TruncatedMoments integrate_over(const Density& y, Integrand integrand, Interval possible,
                                Budget& budget) {
  if (possible.low >= possible.high) return {};
  const std::vector<GaussNode> nodes =
      gauss_nodes(y.degree() + integrand.degree + 2 + kSeriesDegree);
  budget.spend(20 * nodes.size() * nodes.size());
  std::vector<double>& breaks = integrand.breaks;
  std::erase_if(breaks, [](double at) { return !std::isfinite(at); });
  breaks.insert(breaks.end(), {0, Interval{}.high});
  std::ranges::sort(breaks);

  Stratum total;
  const auto add_panel = [&](const Density::Segment& panel) {
    budget.spend(nodes.size() * (100 + panel.mass.size() * panel.mass.size()));
    for (const auto& [t, weight] : nodes) {
      Stratum part = integrand.given(panel.range.low + t * panel.width());
      part.chance *= weight * value_at(panel.mass, t);
      total = pooled(total, part);
    }
  };
  for (const Density::Segment& segment : y.segments()) {
    for (double low = segment.range.low; low < segment.range.high;) {
      const double high = std::min(segment.range.high, *std::ranges::upper_bound(breaks, low));
      if (integrand.given(std::midpoint(low, high)).chance > 0) {
        const std::vector<double> ends = panels_of({low, high}, integrand.degree, budget);
        for (std::size_t i = 1; i < ends.size(); ++i)
          add_panel(segment.part({ends[i - 1], ends[i]}));
      }
      low = high;
    }
  }
  if (total.chance < kMinChance) return {kMinChance, std::midpoint(possible.low, possible.high), 0};
  return {total.chance, total.mean, total.deviation};
}

// The values of y that put an end of the window on a breakpoint of x.
template <typename Solve>
std::vector<double> breaks_of(const Density& x, Interval window, const Solve& solve) {
  std::vector<double> breaks;
  for (const double end : {window.low, window.high}) {
    breaks.push_back(solve(x.support().low, end));
    for (const Density::Segment& segment : x.segments()) {
      breaks.push_back(solve(segment.range.high, end));
    }
  }
  return breaks;
}

// x * factor in a window.
Stratum scaled_within(const Density& x, double factor, Interval window, Budget& budget) {
  if (factor == 0) return {};
  const auto [low, high] = std::minmax({window.low / factor, window.high / factor});
  const TruncatedMoments part = x.within({low, high}, budget);
  return {part.chance, factor * part.mean, std::abs(factor) * part.deviation, window};
}

}  // namespace

TruncatedMoments product_within(const Density& x, const Density& y, Interval window,
                                Budget& budget) {
  return integrate_over(
      y,
      {x.degree() + 1, breaks_of(x, window, [](double at, double end) { return end / at; }),
       [&](double at) { return scaled_within(x, at, window, budget); }},
      overlap(window, product_of(x.support(), y.support())), budget);
}

TruncatedMoments quotient_within(const Density& x, const Density& y, Interval window,
                                 Budget& budget) {
  return integrate_over(
      y,
      {x.degree() + 2, breaks_of(x, window, [](double at, double end) { return at / end; }),
       [&](double at) { return scaled_within(x, 1 / at, window, budget); }},
      overlap(window, product_of(x.support(), reciprocal_of(y.support()))), budget);
}

TruncatedMoments reciprocal_within(const Density& y, Interval window, Budget& budget) {
  const auto given = [&](double at) {
    return Stratum{window.contains(1 / at) ? 1.0 : 0.0, 1 / at, 0, window};
  };
  return integrate_over(y, {2, {1 / window.low, 1 / window.high}, given},
                        overlap(window, reciprocal_of(y.support())), budget);
}

}  // namespace truehit::exact
