#include "engine/commands/fit/optimiser.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <numeric>

#include "engine/methods/reference/reference.h"

namespace truehit::fitting {
namespace {

constexpr double kUnitsToOpenEnd = 1e6;  // how far a range without an end is searched
constexpr double kPeakDrop = 2;          // values this close to the best log-likelihood are refined
constexpr std::size_t kPeakParts = 5;
constexpr double kLeastGain = 0.005;  // in log-likelihood: a round that gains less is the last
constexpr int kMostRounds = 30;

// The value that the scenario or the rule gives an input, if that does not depend on the row.
std::optional<double> usual_value(const Hypothesis& hypothesis, std::size_t input) {
  try {
    return effective_input(*hypothesis.rule, hypothesis.inputs, input);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

AxisTransform axis_for(Interval range, bool whole, std::optional<double> usual) {
  const double width = range.high - range.low;
  double centre = std::clamp(usual.value_or(1), range.low, range.high);
  if (std::isfinite(width) && centre != usual && width < kUnitsToOpenEnd)
    centre = range.low + width / 2;
  if (whole) centre = std::floor(centre);
  const double unit = std::min(centre == 0 ? 1 : std::abs(centre) / 2, width / 2);
  const double reach = std::min(std::max(unit, 1.0) * kUnitsToOpenEnd, whole ? 1e15 : 1e300);
  return {{std::isinf(range.low) ? centre - std::ceil(reach) : range.low,
           std::isinf(range.high) ? centre + std::ceil(reach) : range.high},
          centre,
          unit,
          whole};
}

double line_maximum(Curve curve, double step) {
  curve.bracket(step, kPeakDrop / 4);
  curve.refine(kPeakDrop, kPeakParts);
  curve.sample_vertex();
  return curve.best()->first;
}

}  // namespace

Likelihood::Likelihood(const Predictor& predictor)
    : predictor_(predictor),
      unknown_of_input_(predictor.hypothesis().inputs.size()),
      contributions_(predictor.seen().situations.size()),
      reads_(contributions_.size(), kEveryUnknown),
      last_(predictor.hypothesis().unknowns.size()),
      links_(last_.size()) {
  for (std::size_t i = 0; i < last_.size(); ++i) {
    unknown_of_input_[predictor.hypothesis().unknowns[i].input] = only(i);
  }
}

double Likelihood::operator()(const Point& point) {
  const auto [place, is_new] = known_.try_emplace(point, -HUGE_VAL);
  if (!is_new) return place->second;

  try {
    place->second = evaluate(point);
  } catch (const InputError& error) {
    if (!first_refusal_) first_refusal_ = error;
  }
  if (place->second > best_) {
    best_ = place->second;
    best_point_ = point;
  }
  return place->second;
}

double Likelihood::evaluate(const Point& point) {
  constexpr double kChanceOfImpossible = 1e-300;
  for (std::size_t i = 0; i < point.size(); ++i) changed_ |= point[i] != last_[i] ? only(i) : 0;
  last_ = point;
  std::vector<std::uint32_t> stale;
  for (std::uint32_t situation = 0; situation < reads_.size(); ++situation) {
    if ((reads_[situation] & changed_) != 0) stale.push_back(situation);
  }
  predictor_.predict(stale, point, [&](std::uint32_t situation, const Chances& chances) {
    double contribution = 0;
    for (const Observation& observation : predictor_.seen().in(situation)) {
      const double chance = std::max(chance_of(chances, observation.value), kChanceOfImpossible);
      contribution += static_cast<double>(observation.count) * std::log(chance);
    }
    UnknownSet read = 0;
    for (const std::uint32_t input : chances.inputs_read) read |= unknown_of_input_[input];
    contributions_[situation] = contribution;
    reads_[situation] = read;
  });
  changed_ = 0;
  for (std::size_t i = 0; i < links_.size(); ++i) {
    for (const UnknownSet read : reads_) links_[i] |= (read & only(i)) != 0 ? read : 0;
  }
  // The sum is taken in order, so that it does not depend on the threads.
  return std::accumulate(contributions_.begin(), contributions_.end(), 0.0);
}

UnknownSet Likelihood::linked_with(std::size_t unknown) const {
  UnknownSet linked = only(unknown);
  for (std::size_t pass = 0; pass < links_.size(); ++pass) {
    for (std::size_t i = 0; i < links_.size(); ++i)
      linked |= (linked & only(i)) != 0 ? links_[i] : 0;
  }
  return linked & ~only(unknown);
}

Optimiser::Optimiser(const Hypothesis& hypothesis, Likelihood& likelihood)
    : likelihood_(likelihood) {
  Point start;
  for (const Unknown& unknown : hypothesis.unknowns) {
    const ScalarType& type = hypothesis.rule->inputs[unknown.input].type;
    const std::optional<double> usual = usual_value(hypothesis, unknown.input);
    Dimension& dimension = dimensions_.emplace_back();
    if (type.kind == ScalarType::Kind::kBool) dimension.values = {0, 1};
    if (type.kind == ScalarType::Kind::kChoice)
      dimension.values.assign(type.choices.begin(), type.choices.end());
    if (dimension.is_number()) {
      dimension.axis = axis_for(unknown.range, type.kind == ScalarType::Kind::kInt, usual);
    }
    start.push_back(dimension.is_number() ? dimension.axis.centre
                                          : usual.value_or(dimension.values.front()));
  }
  find_maximum(start);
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
      const double width =
          dimension.axis.position_of(peak.high) - dimension.axis.position_of(peak.low);
      dimension.step = std::clamp(width / 2, 1e-9, 0.25);
    }
    point[i] = curve.best()->first;
  }
}

void Optimiser::find_maximum(Point point) {
  scan_each(point);
  if (std::isinf(likelihood_.best())) throw InputError(likelihood_.first_refusal().value());
  // A scan from the new point may find a higher peak, or a way off a plateau.
  for (int round = 0; round < kMostRounds && point.size() > 1; ++round) {
    for (std::size_t i = 0; i < point.size(); ++i) {
      const UnknownSet linked = likelihood_.linked_with(i);
      // Linked unknowns are maximised together once, when their first member comes up.
      if (linked != 0 && linked % only(i) == 0) maximise(point, linked | only(i));
    }
    const double reached = likelihood_(point);
    scan_each(point);
    if (likelihood_(point) < reached + kPeakDrop / 10) return;
  }
}

void Optimiser::maximise(Point& point, UnknownSet free) const {
  for (std::size_t i = 0; i < point.size(); ++i) {
    if ((free & only(i)) == 0 || dimensions_[i].is_number()) continue;
    const Point from = point;
    for (const double value : dimensions_[i].values) {
      Point tried = from;
      tried[i] = value;
      maximise(tried, free & ~only(i));
      if (likelihood_(tried) > likelihood_(point)) point = tried;
    }
    return;
  }
  maximise_numbers(point, free);
}

// Powell's method. A round searches along each unknown, and then along the net moves of this and
// earlier rounds. Those follow a diagonal ridge, where searches along the unknowns would zigzag.
void Optimiser::maximise_numbers(Point& point, UnknownSet free) const {
  const auto count = static_cast<std::size_t>(std::popcount(free));
  std::deque<Point> directions;
  for (int round = 0; round < kMostRounds; ++round) {
    const Point from = point;
    for (std::size_t i = 0; i < point.size(); ++i) {
      if ((free & only(i)) != 0) point[i] = line_maximum(along(i, point), dimensions_[i].step);
    }
    if (count <= 1 || point == from) return;
    // The first round may start far off the ridge, so its net move is no useful direction.
    if (round == 0) continue;
    for (const Point& direction : directions) search_along(point, direction);
    Point& moved = directions.emplace_back(point);
    for (std::size_t i = 0; i < point.size(); ++i) moved[i] -= from[i];
    search_along(point, moved);
    if (directions.size() == count) directions.pop_front();
    if (likelihood_(point) < likelihood_(from) + kLeastGain) return;
  }
}

void Optimiser::search_along(Point& point, const Point& direction) const {
  const auto moved = [&](double distance) {
    Point there = point;
    for (std::size_t i = 0; i < there.size(); ++i) {
      if (distance * direction[i] == 0) continue;
      const AxisTransform& axis = dimensions_[i].axis;
      there[i] = axis.value_at(axis.position_of(point[i] + distance * direction[i]));
    }
    return there;
  };
  const auto score = [&](double distance) { return likelihood_(moved(distance)); };
  point = moved(line_maximum({score, {.range = {-1e4, 1e4}}, 0}, 1));
}

}  // namespace truehit::fitting
