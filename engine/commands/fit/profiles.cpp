// Each unknown's estimate and interval, from its profile likelihood.
#include <algorithm>
#include <cmath>
#include <deque>

#include "engine/commands/fit/optimiser.h"
#include "engine/stats/special.h"

namespace truehit::fitting {
namespace {

// A stepped likelihood can dip below the threshold and rise above it again, so a profile is
// explored this much further down.
constexpr double kExtraDrop = 1.5;

// Twice the drop at the true value is about chi-squared with one degree of freedom. Among a few
// choices, each of the others beats the true one by z^2 / 2 with a chance of at most z's tail.
double threshold_for(const Dimension& dimension, double confidence) {
  const double rivals = std::max(static_cast<double>(dimension.values.size()) - 1, 2.0);
  return std::pow(stats::normal_quantile((1 - confidence) / rivals), 2) / 2;
}

// How finely a profile is searched. A situation adds its own steps to the likelihood, and a step
// that is missed may hold the maximum or an end of the interval. Very many steps blur into a smooth
// curve, which needs few samples.
std::size_t profile_parts(const Predictor& predictor) {
  const std::size_t situations = predictor.seen().situations.size();
  if (situations > 2000) return 24;
  if (!predictor.uses_formula()) return 64;  // the solver makes each pass slow
  return std::clamp<std::size_t>(std::min(2 * situations * situations, 50'000 / situations), 64,
                                 512);
}

// One unknown's likelihood, with the others at their best for each of its values.
class Profile {
 public:
  Profile(std::size_t unknown, const Optimiser& optimiser, Likelihood& likelihood,
          double confidence)
      : unknown_(unknown),
        optimiser_(optimiser),
        dimension_(optimiser.dimensions()[unknown]),
        likelihood_(likelihood),
        threshold_(threshold_for(dimension_, confidence)),
        origin_(likelihood.best_point()),
        curve_([this](double value) { return score(value); }, dimension_.axis, origin_[unknown]) {}

  void explore(std::size_t parts) {
    for (const double value : dimension_.values) curve_.sample(value);
    if (!dimension_.is_number()) return;
    if (is_alone()) {
      curve_.scan();
    } else {
      curve_.bracket(dimension_.step, threshold_ + kExtraDrop);
      parts = 12;
    }
    curve_.refine(threshold_ + kExtraDrop, parts);
    curve_.sample_vertex();
  }

  // If the unknown is on a plateau at `point`, moves it to the middle or the only edge.
  void centre_on_plateau(Point& point) {
    if (!dimension_.is_number()) return;
    Curve curve = optimiser_.along(unknown_, point);
    const double top = curve.best()->second;
    curve.bracket(dimension_.step / 16, kTie);
    if (curve.best()->second > top + kTie) {
      point[unknown_] = curve.best()->first;
      return;
    }
    const Interval seen = curve.level_set(top - kTie, 0).inside;
    if (seen.low == seen.high) return;

    const auto [low, high] = plateau_.emplace(curve.level_set(top - kTie, 10).inner_ends());
    double middle = std::isinf(low) ? high : low;
    if (std::isfinite(high - low)) middle = (low + high) / 2;
    if (dimension_.axis.whole) middle = std::floor(middle);
    if (!std::isfinite(middle)) return;
    curve.sample(middle);
    if (curve.samples().at(middle) >= top - kTie) point[unknown_] = middle;
  }

  FittedUnknown estimate(const Hypothesis& hypothesis, const Point& best) {
    const Rule& rule = *hypothesis.rule;
    const auto [index, range] = hypothesis.unknowns[unknown_];
    const Input& input = rule.inputs[index];
    const double top = include_optimum(best);
    FittedUnknown made{
        .name = input.name, .is_number = dimension_.is_number(), .threshold = threshold_};
    if (made.is_number) {
      // A real takes the outer ends, since its true value may be the very edge of a step.
      const Curve::LevelSet found = curve_.level_set(top - threshold_, is_alone() ? 7 : 6);
      made.interval = dimension_.axis.whole ? found.inner_ends() : found.outside;
      made.searched = dimension_.axis.range;
    }
    const auto shown = [&](double value) { return describe_scalar(rule, input.type, value); };
    for (const auto& [value, score] : curve_.samples()) {
      made.profile.push_back({shown(value), std::max(top - score, 0.0), score >= top - threshold_});
      if (score < top - kTie) made.value = shown(best[unknown_]);
    }
    if (confounders(best, top) != 0) made.value = shown(best[unknown_]);
    if (made.value) made.flat_top = plateau_;
    if (std::isinf(made.interval.low) && range.low > input.type.bounds.low)
      made.limiting_ends.push_back(range.low);
    if (std::isinf(made.interval.high) && range.high < input.type.bounds.high)
      made.limiting_ends.push_back(range.high);
    return made;
  }

  // The unknowns whose refitting wins back nearly all that a change in this one loses.
  UnknownSet confounders(const Point& best) { return confounders(best, include_optimum(best)); }

 private:
  bool is_alone() const { return likelihood_.linked_with(unknown_) == 0; }

  // Maximises over the linked unknowns, starting from the origin or from the optimum at a
  // neighbouring value, whichever is best.
  double score(double value) {
    std::vector<Point> starts = {origin_};
    const auto above = optima_.lower_bound(value);
    if (above != optima_.end()) starts.push_back(above->second);
    if (above != optima_.begin()) starts.push_back(std::prev(above)->second);
    const UnknownSet others = likelihood_.linked_with(unknown_);
    for (Point& start : starts) start[unknown_] = value;
    Point point = *std::ranges::max_element(starts, {}, std::ref(likelihood_));
    optimiser_.maximise(point, others);
    optima_[value] = point;
    return likelihood_(point);
  }

  // Adds the overall optimum to the curve, and returns the curve's maximum. Unlinked unknowns stay
  // at the origin, as they do in every other sample of this curve.
  double include_optimum(const Point& best) {
    const UnknownSet moving = likelihood_.linked_with(unknown_) | only(unknown_);
    Point point = origin_;
    for (std::size_t i = 0; i < point.size(); ++i) {
      if ((moving & only(i)) != 0) point[i] = best[i];
    }
    optima_[best[unknown_]] = point;
    curve_.raise(best[unknown_], likelihood_(point));
    return curve_.best()->second;
  }

  UnknownSet confounders(const Point& best, double top) {
    constexpr double kMostLeft = 0.01;  // of the drop, as at a correlation of 0.995
    const Point& centre = optima_.at(best[unknown_]);
    UnknownSet found = 0;
    for (const auto& [value, refitted] : optima_) {
      const double left = top - likelihood_(refitted);
      if (left > threshold_ / 20) continue;
      for (std::size_t other = 0; other < best.size(); ++other) {
        if (other == unknown_ || (found & only(other)) != 0) continue;
        Point held = refitted;
        held[other] = centre[other];
        const double drop = top - likelihood_(held);
        if (std::isfinite(drop) && drop > threshold_ && left < kMostLeft * drop)
          found |= only(other);
      }
    }
    return found;
  }

  std::size_t unknown_;
  const Optimiser& optimiser_;
  const Dimension& dimension_;
  Likelihood& likelihood_;
  double threshold_;
  Point origin_;
  std::map<double, Point> optima_;  // by this unknown's value
  Curve curve_;
  std::optional<Interval> plateau_;
};

}  // namespace

Point estimate_unknowns(const Predictor& predictor, double confidence, HypothesisFit& result) {
  const Hypothesis& hypothesis = predictor.hypothesis();
  const std::size_t count = hypothesis.unknowns.size();
  if (count == 0) return {};
  Likelihood likelihood(predictor);
  const Optimiser optimiser(hypothesis, likelihood);

  const std::size_t parts = profile_parts(predictor);
  std::deque<Profile> profiles;
  for (std::size_t i = 0; i < count; ++i) {
    profiles.emplace_back(i, optimiser, likelihood, confidence).explore(parts);
  }

  Point best = likelihood.best_point();
  for (Profile& profile : profiles) profile.centre_on_plateau(best);
  for (Profile& profile : profiles) result.unknowns.push_back(profile.estimate(hypothesis, best));
  std::vector<UnknownSet> confounders;
  confounders.reserve(count);
  for (Profile& profile : profiles) confounders.push_back(profile.confounders(best));
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t other = 0; other < count; ++other) {
      if ((confounders[i] & only(other)) == 0 && (confounders[other] & only(i)) == 0) continue;
      result.unknowns[i].confounded_with.push_back(result.unknowns[other].name);
    }
  }
  if (likelihood.first_refusal()) result.refusal = likelihood.first_refusal()->text();
  return best;
}

}  // namespace truehit::fitting
