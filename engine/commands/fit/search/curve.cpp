#include "engine/commands/fit/search/curve.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace truehit::fitting {

Curve::Curve(std::function<double(double)> score, const Axis& axis, double start)
    : score_(std::move(score)), axis_(axis), start_(start) {
  sample(start);
}

void Curve::sample(double value) {
  if (!samples_.contains(value)) samples_.emplace(value, score_(value));
}

void Curve::raise(double value, double score) {
  double& held = samples_.try_emplace(value, score).first->second;
  held = std::max(held, score);
}

Curve::Samples::const_iterator Curve::best() const {
  return std::ranges::max_element(samples_, {}, [&](const auto& sampled) {
    return std::pair(sampled.second, -std::abs(sampled.first - start_));
  });
}

std::optional<double> Curve::between(double low, double high) const {
  const double from = axis_.position_of(low);
  const double to = axis_.position_of(high);
  if (to - from < 1e-12) return std::nullopt;
  double middle = axis_.value_at((from + to) / 2);
  if (middle <= low || middle >= high) middle = axis_.whole ? std::floor((low + high) / 2) : low;
  return low < middle && middle < high ? std::optional(middle) : std::nullopt;
}

Interval Curve::span_above(double floor) const {
  floor = std::min(floor, best()->second);
  const auto reaches = [&](const auto& sampled) { return sampled.second >= floor; };
  return {std::find_if(samples_.begin(), samples_.end(), reaches)->first,
          std::find_if(samples_.rbegin(), samples_.rend(), reaches)->first};
}

void Curve::scan() {
  const double from = axis_.position_of(axis_.range.low);
  const double to = axis_.position_of(axis_.range.high);
  sample(axis_.range.low);
  sample(axis_.range.high);
  const int steps = static_cast<int>(std::clamp(3 * (to - from), 16.0, 96.0));
  for (int i = 1; i < steps; ++i) sample(axis_.value_at(std::lerp(from, to, 1.0 * i / steps)));
}

void Curve::step_outwards(double from, double step, double drop) {
  const double end = step > 0 ? axis_.range.high : axis_.range.low;
  for (int doublings = 0;; ++doublings) {
    const double value = axis_.value_at(axis_.position_of(from) + std::ldexp(step, doublings));
    sample(value);
    if (value == end || samples_[value] < best()->second - drop) return;
  }
}

void Curve::bracket(double step, double drop) {
  step_outwards(start_, step, drop);
  step_outwards(start_, -step, drop);
}

void Curve::surround(double step, double drop) {
  const auto [low, high] = span_above(best()->second - drop);
  if (high == samples_.rbegin()->first) step_outwards(high, step, drop);
  if (low == samples_.begin()->first) step_outwards(low, -step, drop);
}

void Curve::refine(double drop, std::size_t parts) {
  // A gap with equal ends is most likely a plateau, and is worth less of the effort.
  constexpr double kPlateauWeight = 0.125;
  const std::size_t most = samples_.size() + 3 * parts + 80;
  while (samples_.size() < most && std::isfinite(best()->second)) {
    const Interval near = span_above(best()->second - drop);
    auto left = samples_.find(near.low);
    if (left != samples_.begin()) --left;
    double total = 0;
    double widest = 0;
    double next = 0;
    for (auto right = std::next(left); right != samples_.end() && left->first <= near.high;
         left = right++) {
      const double width = (axis_.position_of(right->first) - axis_.position_of(left->first)) *
                           (left->second == right->second ? kPlateauWeight : 1);
      total += width;
      if (width <= widest) continue;
      if (const std::optional<double> middle = between(left->first, right->first)) {
        widest = width;
        next = *middle;
      }
    }
    if (widest <= total / static_cast<double>(parts)) return;
    sample(next);
  }
}

void Curve::refine_under(double floor, double margin) {
  const Interval inside = span_above(floor);
  const std::vector<std::pair<double, double>> known(samples_.begin(), samples_.end());
  for (std::size_t i = 1; i < known.size(); ++i) {
    const auto [low, left] = known[i - 1];
    const auto [high, right] = known[i];
    if (inside.contains(low) && inside.contains(high)) continue;
    if (left == right || std::max(left, right) < floor - margin) continue;
    if (const std::optional<double> middle = between(low, high)) sample(*middle);
  }
}

void Curve::sample_vertex() {
  const auto top = best();
  if (top == samples_.begin() || std::next(top) == samples_.end()) return;
  const double before = top->first - std::prev(top)->first;
  const double after = std::next(top)->first - top->first;
  const double rise = top->second - std::prev(top)->second;
  const double fall = top->second - std::next(top)->second;
  const double shift =
      (rise * after * after - fall * before * before) / (2 * (rise * after + fall * before));
  if (std::isfinite(shift)) sample(axis_.value_at(axis_.position_of(top->first + shift)));
}

Curve::LevelSet Curve::level_set(double floor, int halvings) {
  for (int done = 0;; ++done) {
    LevelSet found{.inside = span_above(floor)};
    const auto low = samples_.find(found.inside.low);
    const auto beyond = samples_.upper_bound(found.inside.high);
    if (low != samples_.begin()) found.outside.low = std::prev(low)->first;
    if (beyond != samples_.end()) found.outside.high = beyond->first;

    const std::size_t before = samples_.size();
    for (const Interval gap : {Interval{found.outside.low, found.inside.low},
                               Interval{found.inside.high, found.outside.high}}) {
      if (std::isinf(gap.high - gap.low) || (done >= halvings && !axis_.whole)) continue;
      if (const std::optional<double> middle = between(gap.low, gap.high)) sample(*middle);
    }
    if (samples_.size() == before) return found;
  }
}

}  // namespace truehit::fitting
