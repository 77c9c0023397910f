#include "engine/commands/fit/search/optimiser.h"

#include <algorithm>
#include <bit>
#include <deque>

#include "engine/commands/fit/search/evolution.h"

namespace truehit::fitting {
namespace {

constexpr double kPeakDrop = 2;  // values this close to the best log-likelihood are refined
constexpr std::size_t kPeakParts = 5;
constexpr double kLeastGain = 0.005;  // in log-likelihood: a round that gains less is the last
constexpr int kMostRounds = 30;

double line_maximum(Curve curve, double step) {
  curve.bracket(step, kPeakDrop / 4);
  curve.refine(kPeakDrop, kPeakParts);
  curve.sample_vertex();
  return curve.best()->first;
}

}  // namespace

Optimiser::Optimiser(Likelihood& likelihood) : likelihood_(likelihood) {
  const Hypothesis& hypothesis = likelihood.predictor().hypothesis();
  for (const std::size_t unknown : likelihood.group().unknowns)
    dimensions_.emplace_back(hypothesis, hypothesis.unknowns[unknown]);
}

Curve Optimiser::along(std::size_t unknown, const Point& from) const {
  const auto score = [this, unknown, point = from](double value) mutable {
    point[unknown] = value;
    return likelihood_(point);
  };
  return {score, dimensions_[unknown].axis, from[unknown]};
}

void Optimiser::scan_each(Point& point) {
  for (std::size_t i = 0; i < point.size(); ++i) {
    Dimension& dimension = dimensions_[i];
    Curve curve = along(i, point);
    for (const double value : dimension.values) curve.sample(value);
    if (dimension.is_number()) {
      curve.scan();
      curve.refine(kPeakDrop, 2 * kPeakParts);
      const Interval peak = curve.level_set(curve.best()->second - kPeakDrop, 0).inside;
      const double width = dimension.axis.position_of(peak.high + (dimension.axis.whole ? 1 : 0)) -
                           dimension.axis.position_of(peak.low);
      dimension.step = std::clamp(width / 2, 1e-9, 0.25);
    }
    point[i] = curve.best()->first;
  }
}

void Optimiser::climb(Point& point) {
  scan_each(point);
  // A scan from the new point may find a higher peak, or a way off a plateau.
  for (int round = 0; round < kMostRounds && point.size() > 1; ++round) {
    if (std::isinf(likelihood_(point))) return;
    maximise_by_lines(point, only(point.size()) - 1);
    const double reached = likelihood_(point);
    scan_each(point);
    if (likelihood_(point) < reached + kPeakDrop / 10) return;
  }
}

bool Optimiser::maximise_by_lines(Point& point, UnknownSet free) const {
  for (std::size_t i = 0; i < point.size(); ++i) {
    if ((free & only(i)) == 0 || dimensions_[i].is_number()) continue;
    const Point from = point;
    bool finished = true;
    for (const double value : dimensions_[i].values) {
      Point tried = from;
      tried[i] = value;
      finished = maximise_by_lines(tried, free & ~only(i)) && finished;
      if (likelihood_(tried) > likelihood_(point)) point = tried;
    }
    return finished;
  }
  return maximise_numbers(point, free);
}

bool Optimiser::maximise_by_evolution(Point& point, UnknownSet free, Random& random) const {
  const auto count = static_cast<std::size_t>(std::popcount(free));
  std::vector<Point> members(2 * population_for(count), point);
  for (Point& member : std::span(members).subspan(1)) {
    const double steps = std::pow(10.0, random.between(0, 1.5));
    for (std::size_t i = 0; i < point.size(); ++i) {
      if ((free & only(i)) == 0) continue;
      const Dimension& dimension = dimensions_[i];
      const Axis& axis = dimension.axis;
      // The step was measured at the best point, and the axis has another scale elsewhere.
      const double scale = std::hypot(axis.unit, likelihood_.best_point()[i] - axis.centre);
      member[i] =
          dimension.is_number()
              ? axis.nearest(point[i] + scale * dimension.step * random.between(-steps, steps))
              : dimension.draw(random);
    }
  }
  const bool finished =
      evolve(likelihood_, dimensions_, {count, kPeakDrop / 4, likelihood_.best()}, random, members);
  point = members.front();
  return finished;
}

// Powell's method. A round searches along each unknown, and then along the net moves of this and
// earlier rounds. Those follow a diagonal ridge, where searches along the unknowns would zigzag.
bool Optimiser::maximise_numbers(Point& point, UnknownSet free) const {
  const auto count = static_cast<std::size_t>(std::popcount(free));
  std::deque<Point> directions;
  for (int round = 0; round < kMostRounds; ++round) {
    const Point from = point;
    for (std::size_t i = 0; i < point.size(); ++i) {
      if ((free & only(i)) != 0) point[i] = line_maximum(along(i, point), dimensions_[i].step);
    }
    if (count <= 1 || point == from) return true;
    // The first round may start far off the ridge, so its net move is no useful direction.
    if (round == 0) continue;
    for (const Point& direction : directions) search_along(point, direction);
    Point& moved = directions.emplace_back(point);
    for (std::size_t i = 0; i < point.size(); ++i) moved[i] -= from[i];
    search_along(point, moved);
    if (directions.size() == count) directions.pop_front();
    if (likelihood_(point) < likelihood_(from) + kLeastGain) return true;
  }
  return false;
}

void Optimiser::search_along(Point& point, const Point& direction) const {
  const auto moved = [&](double distance) {
    Point there = point;
    for (std::size_t i = 0; i < there.size(); ++i) {
      if (distance * direction[i] == 0) continue;
      const Axis& axis = dimensions_[i].axis;
      there[i] = axis.value_at(axis.position_of(point[i] + distance * direction[i]));
    }
    return there;
  };
  const auto score = [&](double distance) { return likelihood_(moved(distance)); };
  point = moved(line_maximum({score, {.range = {-1e4, 1e4}}, 0}, 1));
}

}  // namespace truehit::fitting
