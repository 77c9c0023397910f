#include "engine/methods/exact/continuous/density.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "engine/methods/exact/continuous/strata.h"
#include "engine/methods/exact/tables/distribution.h"

namespace truehit::exact {
namespace {

using Segment = Density::Segment;

// What it costs to take a part of a polynomial with this many coefficients, or to multiply two.
std::size_t ticks_for(std::size_t coefficients) {
  return 60 + 10 * coefficients + coefficients * coefficients;
}

// Each polynomial of the basis is the density of a beta distribution, so a segment is a mixture.
Stratum stratum_of(const Segment& segment) {
  const Bernstein& mass = segment.mass;
  const auto size = static_cast<double>(mass.size());
  const double total = std::accumulate(mass.begin(), mass.end(), 0.0);
  if (total == 0) return {};
  const auto mean_of = [&](std::size_t i) { return static_cast<double>(i + 1) / (size + 1); };
  double mean = 0;
  for (std::size_t i = 0; i < mass.size(); ++i) mean += mass[i] / total * mean_of(i);
  double variance = 0;
  for (std::size_t i = 0; i < mass.size(); ++i) {
    const double own = mean_of(i);
    variance += mass[i] / total * (own * (1 - own) / (size + 2) + (own - mean) * (own - mean));
  }
  return {total / size, segment.range.low + segment.width() * mean,
          segment.width() * std::sqrt(variance), segment.range};
}

Bernstein mirrored(const Bernstein& p) {
  return {p.rbegin(), p.rend()};
}

// The first part of a convolution, while the narrow segment slides onto the wide one. With `ratio`
// for that of their widths, it is ratio * s times the integral of narrow(s t) wide(ratio s (1 -
// t)).
Bernstein ramp(const Bernstein& wide, const Bernstein& narrow, double ratio,
               std::span<const GaussNode> nodes) {
  Bernstein integral;
  for (const auto& [t, weight] : nodes) {
    add_to(integral,
           times(part_of(narrow, 0, t, 1 - t),
                 part_of(wide, 0, ratio * (1 - t), 1 - ratio + ratio * t)),
           weight);
  }
  return times(integral, {0, ratio});
}

// Appends the convolution of two segments: a ramp up, a stretch in which the narrow one lies
// wholly on the wide one, and a ramp down.
void convolve(const Segment& wide, const Segment& narrow, std::span<const GaussNode> nodes,
              std::vector<Segment>& segments) {
  const double ratio = narrow.width() / wide.width();
  Bernstein middle;
  for (const auto& [t, weight] : nodes) {
    add_to(middle, part_of(wide.mass, ratio * (1 - t), 1 - ratio, ratio * t),
           (1 - ratio) * weight * value_at(narrow.mass, t));
  }
  const double on = wide.range.low + narrow.range.high;
  const double off = std::max(on, wide.range.high + narrow.range.low);
  segments.push_back(
      {{wide.range.low + narrow.range.low, on}, ramp(wide.mass, narrow.mass, ratio, nodes)});
  segments.push_back({{on, off}, std::move(middle)});
  segments.push_back({{off, wide.range.high + narrow.range.high},
                      mirrored(ramp(mirrored(wide.mass), mirrored(narrow.mass), ratio, nodes))});
}

// Appends the density of x where it is the larger: its own, times the chance that y is below.
void add_wins(const Density& x, const Density& y, Budget& budget, std::vector<Segment>& segments) {
  for (const Segment& own : x.segments()) {
    budget.spend(20 * y.segments().size() + ticks_for(own.mass.size()));
    double below = 0;
    for (const Segment& other : y.segments()) {
      if (const Interval both = overlap(own.range, other.range); both.low < both.high) {
        budget.spend(2 * ticks_for(own.mass.size() + other.mass.size()));
        const Bernstein rising =
            part_of(antiderivative(other.mass, below), both.low - other.range.low,
                    both.high - both.low, other.range.high - both.high);
        segments.push_back({both, times(own.part(both).mass, rising)});
      }
      below = antiderivative(other.mass, below).back();
    }
    const Interval above = overlap(own.range, {.low = y.support().high});
    if (above.low < above.high) segments.push_back(own.part(above));
  }
}

}  // namespace

Segment Segment::part(Interval inside) const {
  const double kept = inside.high - inside.low;
  Segment result{inside, part_of(mass, inside.low - range.low, kept, range.high - inside.high)};
  for (double& coefficient : result.mass) coefficient *= kept / width();
  return result;
}

// A segment that rounding has left with no width has next to no chance either.
Density::Density(std::vector<Segment> segments) : segments_(std::move(segments)) {
  std::erase_if(segments_, [](const Segment& segment) { return !(segment.width() > 0); });
  if (segments_.empty()) throw Unsolved("it needs a continuous value in too narrow a range");
}

// The sum of segments that may overlap.
Density Density::of_overlapping(const std::vector<Segment>& segments, Budget& budget) {
  std::vector<double> ends;
  for (const auto& [range, mass] : segments) ends.insert(ends.end(), {range.low, range.high});
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  std::vector<Segment> sums(ends.size());
  for (const Segment& segment : segments) {
    auto i =
        static_cast<std::size_t>(std::ranges::lower_bound(ends, segment.range.low) - ends.begin());
    for (; ends[i] < segment.range.high; ++i) {
      budget.spend(ticks_for(std::max(segment.mass.size(), sums[i].mass.size())));
      sums[i].range = {ends[i], ends[i + 1]};
      add_to(sums[i].mass, segment.part(sums[i].range).mass);
    }
  }
  std::erase_if(sums, [](const Segment& sum) { return sum.mass.empty(); });
  return Density(std::move(sums));
}

Density Density::of_sum(const Density& x, const Density& y, Budget& budget) {
  const std::size_t degree = x.degree() + y.degree();
  const std::uint64_t pairs = std::uint64_t{x.segments_.size()} * y.segments_.size();
  budget.spend(pairs * (degree / 2 + 1) * (600 + 2 * ticks_for(degree + 2)));
  budget.check_memory(6 * pairs * (sizeof(Segment) + sizeof(double) * (degree + 2)));
  const std::vector<GaussNode> nodes = gauss_nodes(degree);
  std::vector<Segment> segments;
  for (const Segment& p : x.segments_) {
    for (const Segment& q : y.segments_) {
      const bool is_wider = p.width() >= q.width();
      convolve(is_wider ? p : q, is_wider ? q : p, nodes, segments);
    }
  }
  return of_overlapping(segments, budget);
}

Density Density::of_max(const Density& x, const Density& y, Budget& budget) {
  std::vector<Segment> segments;
  add_wins(x, y, budget, segments);
  add_wins(y, x, budget, segments);
  return of_overlapping(segments, budget);
}

Density Density::affine(double offset, double scale, Budget& budget) const {
  budget.spend(bytes());
  std::vector<Segment> moved = segments_;
  for (Segment& segment : moved) {
    segment.range = image_of(segment.range, offset, scale);
    if (scale < 0) std::ranges::reverse(segment.mass);
  }
  if (scale < 0) std::ranges::reverse(moved);
  return Density(std::move(moved));
}

Density Density::given(Interval window, Budget& budget) const {
  if (window == Interval{}) return *this;
  const double chance = within(window, budget).chance;
  std::vector<Segment> kept;
  for (const Segment& segment : segments_) {
    const Interval inside = overlap(segment.range, window);
    if (inside.low >= inside.high) continue;
    budget.spend(ticks_for(segment.mass.size()));
    for (double& coefficient : kept.emplace_back(segment.part(inside)).mass) coefficient /= chance;
  }
  return Density(std::move(kept));
}

TruncatedMoments Density::within(Interval window, Budget& budget) const {
  const Interval possible = overlap(support(), window);
  if (possible.low >= possible.high) return {};
  budget.spend(3 * segments_.size());
  Stratum total;
  for (const Segment& segment : segments_) {
    const Interval inside = overlap(segment.range, window);
    if (inside.low >= inside.high) continue;
    budget.spend(ticks_for(segment.mass.size()));
    total = pooled(total, stratum_of(segment.part(inside)));
  }
  if (total.chance < kMinChance) return {kMinChance, std::midpoint(possible.low, possible.high), 0};
  return {total.chance, total.mean, total.deviation};
}

std::size_t Density::degree() const {
  std::size_t most = 0;
  for (const Segment& segment : segments_) most = std::max(most, segment.mass.size() - 1);
  return most;
}

std::size_t Density::bytes() const {
  return segments_.size() * (2 * sizeof(Segment) + sizeof(double) * degree());
}

}  // namespace truehit::exact
