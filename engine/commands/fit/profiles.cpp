#include "engine/commands/fit/profiles.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "engine/commands/fit/optimiser.h"
#include "engine/evaluate/describe.h"
#include "engine/stats/special.h"

namespace truehit::fitting {
namespace {

// A staircase is jagged: a value beyond one that is a little out of the interval may be back in.
constexpr double kRoughness = 1.5;

// Twice the drop at the true value is about chi-squared with one degree of freedom. Among a few
// choices, each of the others beats the true one by z^2 / 2 with a chance of at most z's tail.
double cutoff_for(const Dimension& dimension, double confidence) {
  const double rivals = std::max(static_cast<double>(dimension.values.size()) - 1, 2.0);
  return std::pow(stats::normal_quantile((1 - confidence) / rivals), 2) / 2;
}

// How finely a profile is searched. Each situation brings steps of its own, and a step that is
// passed over may be the top, or an end of the interval. Very many blur into a smooth curve.
std::size_t profile_parts(const Predictor& predictor) {
  const std::size_t situations = predictor.seen().situations();
  if (situations > 2000) return 24;
  if (!predictor.has_closed_form()) return 64;  // the solver makes each pass dear
  return std::clamp<std::size_t>(std::min(2 * situations * situations, 50'000 / situations), 64,
                                 512);
}

// The ends of a range that the user narrowed, where they and not the data stop the interval.
std::vector<double> ends_that_cut(Interval interval, Interval range, Interval allowed) {
  std::vector<double> ends;
  if (std::isinf(interval.low) && range.low > allowed.low) ends.push_back(range.low);
  if (std::isinf(interval.high) && range.high < allowed.high) ends.push_back(range.high);
  return ends;
}

// One unknown's likelihood, with the others at their best for each of its values.
class Profile {
 public:
  Profile(std::size_t unknown, const Climber& climber, Likelihood& likelihood, double confidence)
      : unknown_(unknown),
        climber_(climber),
        dimension_(climber.dimensions()[unknown]),
        likelihood_(likelihood),
        cutoff_(cutoff_for(dimension_, confidence)),
        origin_(likelihood.best_point()),
        curve_([this](double value) { return score(value); }, dimension_.ruler, origin_[unknown]) {}

  void explore(std::size_t parts) {
    for (const double value : dimension_.values) curve_.sample(value);
    if (!dimension_.is_number()) return;
    if (is_alone()) {
      curve_.scan(dimension_.scan_steps());
    } else {
      curve_.bracket(dimension_.step, cutoff_ + kRoughness);
      parts = 12;
    }
    curve_.refine(cutoff_ + kRoughness, parts);
    curve_.polish();
  }

  FittedConstant estimate(const Rule& rule, const Input& input, const Point& best) {
    const double top = level_with(best);
    FittedConstant made{.name = input.name, .is_number = dimension_.is_number(), .cutoff = cutoff_};
    if (made.is_number) {
      // A real's true edge lies between the two, and a constant may sit on the very edge of a step.
      const Curve::Stretch found = curve_.stretch(top - cutoff_, is_alone() ? 7 : 6);
      made.interval = dimension_.ruler.whole ? opened(found) : found.outside;
      made.searched = dimension_.ruler.range;
    }
    const auto shown = [&](double value) { return describe_scalar(rule, input.type, value); };
    for (const auto& [value, score] : curve_.samples()) {
      made.profile.push_back({shown(value), std::max(top - score, 0.0), score >= top - cutoff_});
      if (score < top - kTie) made.value = shown(best[unknown_]);
    }
    if (confounders(best, top) != 0) made.value = shown(best[unknown_]);
    return made;
  }

  // The unknowns whose refitting makes up, all but wholly, for a change that alone is ruled out.
  UnknownSet confounders(const Point& best) { return confounders(best, level_with(best)); }

  // The values with a bound on neither side are infinite.
  static Interval opened(const Curve::Stretch& found) {
    return {std::isinf(found.outside.low) ? found.outside.low : found.inside.low,
            std::isinf(found.outside.high) ? found.outside.high : found.inside.high};
  }

 private:
  bool is_alone() const { return likelihood_.linked_with(unknown_) == 0; }

  // Climbs from the best of the origin and the tops that were found at the neighbouring values.
  double score(double value) {
    std::vector<Point> starts = {origin_};
    const auto above = tops_.lower_bound(value);
    if (above != tops_.end()) starts.push_back(above->second);
    if (above != tops_.begin()) starts.push_back(std::prev(above)->second);
    const UnknownSet others = likelihood_.linked_with(unknown_);
    for (Point& start : starts) start[unknown_] = value;
    Point point = *std::ranges::max_element(starts, {}, std::ref(likelihood_));
    climber_.climb(point, others);
    tops_[value] = point;
    return likelihood_(point);
  }

  // The maximum on this curve's own scale: unknowns that share no row with it have stayed where
  // they were when it was begun.
  double level_with(const Point& best) {
    const UnknownSet moving = likelihood_.linked_with(unknown_) | only(unknown_);
    Point point = origin_;
    for (std::size_t i = 0; i < point.size(); ++i) {
      if ((moving & only(i)) != 0) point[i] = best[i];
    }
    tops_[best[unknown_]] = point;
    curve_.raise(best[unknown_], likelihood_(point));
    return curve_.best()->second;
  }

  UnknownSet confounders(const Point& best, double top) {
    constexpr double kMostLeft = 0.01;  // of the drop, as at a correlation of 0.995
    const Point& centre = tops_.at(best[unknown_]);
    UnknownSet found = 0;
    for (const auto& [value, refitted] : tops_) {
      const double left = top - likelihood_(refitted);
      if (left > cutoff_ / 20) continue;
      for (std::size_t other = 0; other < best.size(); ++other) {
        if (other == unknown_ || (found & only(other)) != 0) continue;
        Point held = refitted;
        held[other] = centre[other];
        const double drop = top - likelihood_(held);
        if (std::isfinite(drop) && drop > cutoff_ && left < kMostLeft * drop) found |= only(other);
      }
    }
    return found;
  }

  std::size_t unknown_;
  const Climber& climber_;
  const Dimension& dimension_;
  Likelihood& likelihood_;
  double cutoff_;
  Point origin_;
  std::map<double, Point> tops_;  // by this unknown's value
  Curve curve_;
};

// Moves an unknown to the middle of the plateau that it is on, or to its only edge, and gives it.
std::optional<Interval> settle_on_plateau(const Climber& climber, std::size_t unknown,
                                          Point& point) {
  const Dimension& dimension = climber.dimensions()[unknown];
  if (!dimension.is_number()) return std::nullopt;
  Curve curve = climber.along(unknown, point);
  const double top = curve.best()->second;
  curve.bracket(dimension.step / 16, kTie);
  if (curve.best()->second > top + kTie) {
    point[unknown] = curve.best()->first;
    return std::nullopt;
  }
  const Interval seen = curve.stretch(top - kTie, 0).inside;
  if (seen.low == seen.high) return std::nullopt;

  const Interval plateau = Profile::opened(curve.stretch(top - kTie, 10));
  double middle = std::isinf(plateau.low) ? plateau.high : plateau.low;
  if (std::isfinite(plateau.high - plateau.low)) middle = (plateau.low + plateau.high) / 2;
  if (dimension.ruler.whole) middle = std::floor(middle);
  if (std::isfinite(middle)) {
    curve.sample(middle);
    if (curve.samples().at(middle) >= top - kTie) point[unknown] = middle;
  }
  return plateau;
}

}  // namespace

FittedUnknowns fit_unknowns(const Predictor& predictor, double confidence,
                            const std::function<void()>& before_pass) {
  const Hypothesis& hypothesis = predictor.hypothesis();
  const std::size_t count = hypothesis.unknowns.size();
  if (count == 0) return {};
  Likelihood likelihood(predictor, before_pass);
  Climber climber(hypothesis, likelihood);
  climber.find_maximum();

  const std::size_t parts = profile_parts(predictor);
  std::deque<Profile> profiles;
  for (std::size_t i = 0; i < count; ++i) {
    profiles.emplace_back(i, climber, likelihood, confidence).explore(parts);
  }

  FittedUnknowns fitted{likelihood.best_point()};
  std::vector<std::optional<Interval>> plateaus;
  plateaus.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    plateaus.push_back(settle_on_plateau(climber, i, fitted.point));
  const auto input_of = [&](std::size_t i) -> const Input& {
    return hypothesis.rule->inputs[hypothesis.unknowns[i].input];
  };
  for (std::size_t i = 0; i < count; ++i) {
    FittedConstant made = profiles[i].estimate(*hypothesis.rule, input_of(i), fitted.point);
    if (made.value) made.flat_top = plateaus[i];
    made.cut_at =
        ends_that_cut(made.interval, hypothesis.unknowns[i].range, input_of(i).type.bounds);
    fitted.estimates.push_back(std::move(made));
  }
  std::vector<UnknownSet> confounders;
  confounders.reserve(count);
  for (Profile& profile : profiles) confounders.push_back(profile.confounders(fitted.point));
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t other = 0; other < count; ++other) {
      if ((confounders[i] & only(other)) == 0 && (confounders[other] & only(i)) == 0) continue;
      fitted.estimates[i].confounded_with.push_back(input_of(other).name);
    }
  }
  fitted.refusal = likelihood.first_refusal();
  return fitted;
}

}  // namespace truehit::fitting
