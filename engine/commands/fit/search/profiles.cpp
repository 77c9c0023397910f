#include "engine/commands/fit/search/profiles.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

#include "engine/commands/fit/search/threshold.h"

namespace truehit::fitting {
namespace {

// A stepped likelihood can dip below the threshold and rise above it again, so a profile is
// explored this much further down.
constexpr double kExtraDrop = 1.5;
constexpr double kFarDrop = 50;  // a start this far below the best is off the ridge
constexpr std::size_t kFewTables = 40;
constexpr std::size_t kLongLog = 2000;  // situations

// How finely a profile is searched. A situation adds its own steps to the likelihood, and a step
// that is missed may hold the maximum or an end of the interval. Very many steps blur into a smooth
// curve, which needs few samples.
std::size_t profile_parts(const Likelihood& likelihood) {
  const std::size_t situations = std::max<std::size_t>(likelihood.group().situations.size(), 1);
  if (situations > kLongLog) return 24;
  if (!likelihood.predictor().uses_formula()) return 64;  // the solver makes each pass slow
  return std::clamp<std::size_t>(std::min(2 * situations * situations, 50'000 / situations), 64,
                                 512);
}

// The roughness above which the other unknowns are refitted by evolution. That takes several times
// the work of line searches, so a long log must need it more.
double roughness_for_evolution(std::size_t situations) {
  if (situations > kLongLog) return 0.6;
  return situations > kLongLog / 10 ? 0.2 : 0.05;
}

// One unknown's likelihood, with the others at their best for each of its values.
class Profile {
 public:
  Profile(std::size_t unknown, const Optimiser& optimiser, double threshold, bool is_rough)
      : unknown_(unknown),
        optimiser_(optimiser),
        dimension_(optimiser.dimensions()[unknown]),
        likelihood_(optimiser.likelihood()),
        threshold_(threshold),
        is_rough_(is_rough),
        origin_(likelihood_.best_point()),
        curve_([this](double value) { return score(value); }, dimension_.axis, origin_[unknown]) {}

  void explore() {
    for (const double value : dimension_.values) curve_.sample(value);
    if (!dimension_.is_number()) return;
    include_outermost();
    if (is_alone()) {
      curve_.scan();
    } else {
      curve_.bracket(dimension_.step, threshold_ + kExtraDrop);
    }
    const std::size_t refitted_parts = is_costly() ? 4 : 12;
    curve_.refine(threshold_ + kExtraDrop,
                  is_alone() ? profile_parts(likelihood_) : refitted_parts);
    curve_.sample_vertex();
    for (int pass = 0; pass < 2 && is_alone() && is_rough_; ++pass)
      curve_.refine_under(curve_.best()->second - threshold_, kExtraDrop / 4);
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

  FittedUnknown estimate(const Point& best) {
    const Hypothesis& hypothesis = likelihood_.predictor().hypothesis();
    const Rule& rule = *hypothesis.rule;
    const auto [index, range] = hypothesis.unknowns[likelihood_.group().unknowns[unknown_]];
    const Input& input = rule.inputs[index];
    if (dimension_.is_number()) include_outermost();
    const double top = include(best);
    FittedUnknown made{
        .name = input.name, .is_number = dimension_.is_number(), .threshold = threshold_};
    if (made.is_number) {
      // A real takes the outer ends, since its true value may be the very edge of a step.
      const int halvings = is_rough_ && !is_alone() ? 3 : 7;
      const Curve::LevelSet found = curve_.level_set(top - threshold_, halvings);
      made.interval = dimension_.axis.whole ? found.inner_ends() : found.outside;
      made.searched = dimension_.axis.range;
      settle_end(found.outside.low, -HUGE_VAL, made.interval.low, made);
      settle_end(found.outside.high, HUGE_VAL, made.interval.high, made);
    }
    const auto shown = [&](double value) { return describe_scalar(rule, input.type, value); };
    for (const auto& [value, score] : curve_.samples()) {
      made.profile.push_back({shown(value), std::max(top - score, 0.0), score >= top - threshold_});
      if (score < top - kTie) made.value = shown(best[unknown_]);
    }
    is_open_ = std::isinf(made.interval.high - made.interval.low);
    if (confounders(best, top) != 0) made.value = shown(best[unknown_]);
    if (made.value) made.flat_top = plateau_;
    if (std::isinf(made.interval.low) && range.low > input.type.bounds.low)
      made.limiting_ends.push_back(range.low);
    if (std::isinf(made.interval.high) && range.high < input.type.bounds.high)
      made.limiting_ends.push_back(range.high);
    return made;
  }

  // The unknowns whose refitting wins back nearly all that a change in this one loses.
  UnknownSet confounders(const Point& best) { return confounders(best, include(best)); }

 private:
  bool is_alone() const { return origin_.size() == 1; }

  // Whether each pass has the solver work out many tables of numbers.
  bool is_costly() const {
    return likelihood_.predictor().seen().kind == OutputKind::kMean &&
           likelihood_.group().situations.size() > kFewTables;
  }

  // Whether another unknown has come near to where the search of its open range ends.
  bool has_run_out(const Point& point) const {
    for (std::size_t i = 0; i < point.size(); ++i) {
      if (i != unknown_ && optimiser_.dimensions()[i].far_end_near(point[i])) return true;
    }
    return false;
  }

  // `beyond` is the value past `end` that did not fit, which may be the search's fault.
  void settle_end(double beyond, double open, double& end, FittedUnknown& made) const {
    if (std::isinf(beyond)) return;
    const Point& refitted = optima_.at(beyond);
    if (has_run_out(refitted) && !has_run_out(origin_)) {
      end = open;
    } else if (unfinished_.contains(beyond) || likelihood_.tried().at(refitted).is_unsolved) {
      made.unsettled_ends.push_back(end);
    }
  }

  // Maximises over the other unknowns, from the best of: the origin, the optima at the neighbouring
  // values, and the points that a straight ridge through those would give.
  double score(double value) {
    if (is_alone()) return likelihood_(optima_[value] = {value});
    const auto above = optima_.lower_bound(value);
    std::vector<Point> starts = {origin_};
    if (above != optima_.end()) starts.push_back(above->second);
    if (above != optima_.begin()) starts.push_back(std::prev(above)->second);
    if (dimension_.is_number()) {
      const Point far = starts.back();
      for (const Point& other : std::vector(starts)) {
        if (other[unknown_] != far[unknown_]) starts.push_back(on_line(other, far, value));
      }
    }
    for (Point& start : starts) start[unknown_] = value;
    Point point = *std::ranges::max_element(starts, {}, std::ref(likelihood_));

    const UnknownSet others = (only(point.size()) - 1) & ~only(unknown_);
    bool finished = true;
    // A population is scattered only a few steps wide, so lines bring a poor start near first.
    if (!is_rough_ || likelihood_(point) < likelihood_.best() - kFarDrop)
      finished = optimiser_.maximise_by_lines(point, others);
    // A value that already fits cannot move the interval by fitting better.
    const bool is_decided = is_costly() && likelihood_(point) >= likelihood_.best() - threshold_;
    if (is_rough_ && !is_decided)
      finished = optimiser_.maximise_by_evolution(point, others, random_);
    if (!finished) unfinished_.insert(value);
    optima_[value] = point;
    return likelihood_(point);
  }

  Point on_line(const Point& from, Point to, double value) const {
    const double along = (value - from[unknown_]) / (to[unknown_] - from[unknown_]);
    for (std::size_t i = 0; i < to.size(); ++i) {
      const Dimension& other = optimiser_.dimensions()[i];
      if (other.is_number()) to[i] = other.axis.nearest(from[i] + along * (to[i] - from[i]));
    }
    return to;
  }

  // Adds a point to the curve if none is better at its value, and returns the curve's maximum.
  double include(const Point& point) {
    Point& held = optima_.try_emplace(point[unknown_], point).first->second;
    if (likelihood_(point) >= likelihood_(held)) held = point;
    curve_.raise(point[unknown_], likelihood_(point));
    return curve_.best()->second;
  }

  // The values that fit can lie in patches, which other searches have come upon and a walk
  // outwards from the best would not. So the curve gets the outermost, and a sample past each.
  void include_outermost() {
    std::vector<Point> fitting;
    for (const auto& [point, score] : likelihood_.tried()) {
      if (score.value >= likelihood_.best() - threshold_) fitting.push_back(point);
    }
    const auto [low, high] =
        std::ranges::minmax(fitting, {}, [&](const Point& point) { return point[unknown_]; });
    include(low);
    include(high);
    curve_.surround(dimension_.step, threshold_);
  }

  UnknownSet confounders(const Point& best, double top) {
    constexpr double kMostLeft = 0.01;  // of the drop, as at a correlation of 0.995
    // On any plateau, refitting wins back all of a step's cost.
    if (is_rough_ && !is_open_) return 0;
    const Point& centre = optima_.at(best[unknown_]);
    UnknownSet found = 0;
    for (const auto& optimum : optima_) {
      const Point& refitted = optimum.second;
      const double left = top - likelihood_(refitted);
      if (left > threshold_ / 20 || has_run_out(refitted)) continue;
      const auto is_won_back = [&](Point held) {
        held[unknown_] = refitted[unknown_];
        const double drop = top - likelihood_(held);
        return std::isfinite(drop) && drop > threshold_ && left < kMostLeft * drop;
      };
      // The others may have drifted along a ridge of their own.
      if (!is_won_back(centre)) continue;
      for (std::size_t other = 0; other < best.size(); ++other) {
        if (other == unknown_ || (found & only(other)) != 0) continue;
        Point held = refitted;
        held[other] = centre[other];
        if (is_won_back(held)) found |= only(other);
      }
    }
    return found;
  }

  std::size_t unknown_;
  const Optimiser& optimiser_;
  const Dimension& dimension_;
  Likelihood& likelihood_;
  double threshold_;
  bool is_rough_;
  bool is_open_ = false;  // whether the interval lacks an end
  Random random_;
  std::set<double> unfinished_;  // values at which the others were still gaining
  Point origin_;
  std::map<double, Point> optima_;  // by this unknown's value
  Curve curve_;
  std::optional<Interval> plateau_;
};

}  // namespace

Point profile_group(const Optimiser& optimiser, double confidence,
                    std::span<FittedUnknown> unknowns) {
  const Likelihood& likelihood = optimiser.likelihood();
  const Group& group = likelihood.group();
  const std::size_t count = group.unknowns.size();
  std::vector<Threshold> thresholds(count);
  for (std::size_t i = 0; i < count; ++i) thresholds[i] = threshold_for(i, optimiser, confidence);
  // Where even the best point is impossible, no interval is worth the work of a rough profile.
  const bool is_rough = !likelihood.tried().at(likelihood.best_point()).first_impossible &&
                        std::ranges::max(thresholds, {}, &Threshold::roughness).roughness >
                            roughness_for_evolution(group.situations.size());

  std::deque<Profile> profiles;
  for (std::size_t i = 0; i < count; ++i)
    profiles.emplace_back(i, optimiser, thresholds[i].drop, is_rough).explore();
  Point best = likelihood.best_point();
  for (Profile& profile : profiles) profile.centre_on_plateau(best);
  std::vector<UnknownSet> confounders(count);
  for (std::size_t i = 0; i < count; ++i) {
    unknowns[group.unknowns[i]] = profiles[i].estimate(best);
    confounders[i] = profiles[i].confounders(best);
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t other = 0; other < count; ++other) {
      if ((confounders[i] & only(other)) == 0 && (confounders[other] & only(i)) == 0) continue;
      unknowns[group.unknowns[i]].confounded_with.push_back(unknowns[group.unknowns[other]].name);
    }
  }
  return best;
}

}  // namespace truehit::fitting
