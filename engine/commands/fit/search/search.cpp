#include "engine/commands/fit/search/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/commands/fit/search/evolution.h"
#include "engine/commands/fit/search/profiles.h"

namespace truehit::fitting {
namespace {

constexpr double kSamePeak = 2;  // in log-likelihood, between two searches that agree
constexpr double kBisectionSeconds = 5;
constexpr std::size_t kMostRoundPoints = 512;
constexpr int kMostProfiles = 4;

// The limits of trying every value: on the values, and on the rows to predict for them all.
constexpr double kMostValues = 1e5;
constexpr double kFormulaRowsAtFirst = 1e6;
constexpr double kFormulaRowsToRefute = 1e7;
constexpr double kSolvedRowsToRefute = 5e5;

constexpr Search::Runs kRunsAtFirst{.least = 3, .agreeing = 2, .most = 10};
constexpr Search::Runs kRunsToRefute{.least = 8, .agreeing = 3, .most = 24};

// Every way to take one value from each list.
std::vector<Point> combinations(const std::vector<std::vector<double>>& lists) {
  std::vector<Point> points(1);
  for (const std::vector<double>& values : lists) {
    for (const Point& start : std::exchange(points, {})) {
      for (const double value : values) points.emplace_back(start).push_back(value);
    }
  }
  return points;
}

// The log-likelihood of a formula that gave each situation just the shares that were seen in it.
double saturated(const Observations& seen, std::uint32_t situation) {
  std::map<double, double> counts;
  for (const Observation& observation : seen.in(situation))
    counts[observation.value] += static_cast<double>(observation.count);
  double sum = 0;
  for (const auto& [value, count] : counts)
    sum += count * std::log(count / static_cast<double>(seen.situations[situation].attempts));
  return sum;
}

}  // namespace

Search::Search(const Predictor& predictor, const Group& group, std::vector<std::uint32_t> sample,
               const Point& others)
    : likelihood_(predictor, group, others), optimiser_(likelihood_) {
  if (sample.size() < group.situations.size())
    sample_.emplace(predictor, Group{group.unknowns, std::move(sample)}, others);
  Point point;
  for (const Dimension& dimension : optimiser_.dimensions()) point.push_back(dimension.usual);
  likelihood_(point);
  // The rule may refuse the usual values, and nearly all others.
  Point start;
  start.reserve(point.size());
  for (const std::size_t unknown : group.unknowns) start.push_back(others[unknown]);
  likelihood_(start);
  possible_ = find_possible_values(likelihood_, optimiser_.dimensions(), kBisectionSeconds);
  if (predictor.uses_formula()) try_every_value(kFormulaRowsAtFirst);
  const bool has_all_patches =
      !possible_.points.empty() && possible_.extent == PossibleValues::Extent::kAll;
  if (point.size() > 1 && has_all_patches) {
    run_from_scratch();  // its population takes in the patches, so a second could add little
  } else if (point.size() > 1 && !tried_all_) {
    Optimiser(rough()).climb(point);
    runs_.push_back(rough()(point));
    leaders_ = {point};
    run_until_agreed(kRunsAtFirst);
  }
  finish();
  if (possible_.extent == PossibleValues::Extent::kOverBudget) doubt_ = Doubt::kNarrow;
}

Point Search::profile(double confidence, std::span<FittedUnknown> unknowns) {
  // Profiles can come upon a higher peak, and are then drawn again around that.
  for (int round = 1;; ++round) {
    const double before = likelihood_.best();
    Point estimates = profile_group(optimiser_, confidence, unknowns);
    if (likelihood_.best() < before + kSamePeak / 2) return estimates;
    if (round == kMostProfiles) {
      doubt_ = Doubt::kDisagree;
      return estimates;
    }
    Point point = likelihood_.best_point();
    optimiser_.climb(point);
  }
}

bool Search::press() {
  if (likelihood_.group().situations.empty()) return false;
  const double before = likelihood_.best();
  doubt_.reset();
  if (possible_.extent == PossibleValues::Extent::kOverBudget)
    possible_ = find_possible_values(likelihood_, optimiser_.dimensions(), 5 * kBisectionSeconds);
  // A possible point that the bisection had ruled out shows that its premise is false.
  if (possible_.are_none() && !likelihood_.first_impossible(likelihood_.best_point()))
    possible_ = {};
  const bool has_solver = !likelihood_.predictor().uses_formula();
  if (!tried_all_ && !possible_.are_none() &&
      !try_every_value(has_solver ? kSolvedRowsToRefute : kFormulaRowsToRefute))
    run_until_agreed(kRunsToRefute);
  if (sample_ || likelihood_.best() > before) finish();

  const bool is_impossible = likelihood_.first_impossible(likelihood_.best_point()).has_value();
  if (!tried_all_) {
    // Searches that agree show little about a target that all of them could have passed over.
    const bool is_number = likelihood_.predictor().seen().kind == OutputKind::kMean;
    if (possible_.extent == PossibleValues::Extent::kOverBudget ||
        (is_number && is_impossible && !possible_.are_none() && !none_near_best_)) {
      doubt_ = Doubt::kNarrow;
    }
    if (!doubt_) doubt_ = doubt_about_best();
  }
  rules_out_all_ = is_impossible && !doubt_ && !has_unsolved_values();
  return likelihood_.best() > before + kSamePeak / 20;
}

// Does so if the unknowns have so few values that it takes no more than `most_rows` predictions.
// Failing that it tries them on the sample, which proves nothing: it may lack the telling row.
bool Search::try_every_value(double most_rows) {
  double count = 1;
  for (const Dimension& dimension : optimiser_.dimensions()) count *= dimension.value_count();
  const auto can_afford = [&](const Likelihood& likelihood) {
    return count * static_cast<double>(likelihood.group().situations.size()) <= most_rows;
  };
  if (count > kMostValues || !can_afford(rough())) return false;
  tried_all_ = can_afford(likelihood_);
  Likelihood& judge = tried_all_ ? likelihood_ : rough();
  std::vector<std::vector<double>> lists;
  for (const Dimension& dimension : optimiser_.dimensions()) {
    std::vector<double>& values = lists.emplace_back(dimension.values);
    while (static_cast<double>(values.size()) < dimension.value_count())
      values.push_back(dimension.allowed.low + static_cast<double>(values.size()));
  }
  leaders_ = combinations(lists);
  judge.try_each(leaders_);
  std::ranges::stable_sort(leaders_, std::greater{}, std::ref(judge));
  leaders_.resize(std::min(leaders_.size(), population_for(lists.size())));
  return tried_all_;
}

void Search::run_until_agreed(Runs wanted) {
  const auto have_agreed = [&] {
    const double floor = rough().best() - agreement_tolerance();
    const auto count = std::ranges::count_if(runs_, [&](double score) { return score >= floor; });
    return runs_.size() >= wanted.least && std::cmp_greater_equal(count, wanted.agreeing);
  };
  while (!have_agreed() && runs_.size() < wanted.most) run_from_scratch();
  if (!have_agreed()) doubt_ = Doubt::kDisagree;
}

// Where the best values miss the log by far, peaks that differ by a tenth of that are as one: a
// still higher peak among them would not save the formula. A true formula falls short of the
// saturated likelihood by less than 1 for each observation of a rate.
double Search::agreement_tolerance() {
  const Observations& seen = likelihood_.predictor().seen();
  if (seen.kind != OutputKind::kRate) return kSamePeak;
  double misfit = -rough().best();
  for (const std::uint32_t situation : rough().group().situations)
    misfit += saturated(seen, situation) - static_cast<double>(seen.in(situation).size());
  return std::max(kSamePeak, misfit / 10);
}

void Search::run_from_scratch() {
  const std::vector<Dimension>& dimensions = optimiser_.dimensions();
  std::vector<Point> members(8 * population_for(dimensions.size()));
  for (Point& member : members) {
    if (!possible_.points.empty() && random_.chance(0.1)) {
      member = possible_.points[random_.below(possible_.points.size())];
      continue;
    }
    for (const Dimension& dimension : dimensions) member.push_back(dimension.draw(random_));
  }
  evolve(rough(), dimensions, {dimensions.size(), kSamePeak / 2}, random_, members);
  const bool is_number = likelihood_.predictor().seen().kind == OutputKind::kMean;
  if (!is_number || rough().first_impossible(members.front()))
    try_round_numbers(rough(), members.front());
  runs_.push_back(rough()(members.front()));
  if (runs_.back() == std::ranges::max(runs_)) leaders_ = std::move(members);
}

// A game's constants are short decimals, so its products often land exactly on a floor's edge. The
// last bit then decides the step, and no other value may give the same steps in every row.
void Search::try_round_numbers(Likelihood& likelihood, Point& near) {
  std::vector<std::vector<double>> lists;
  double count = 1;
  for (std::size_t i = 0; i < near.size(); ++i) {
    const Dimension& dimension = optimiser_.dimensions()[i];
    std::vector<double>& values = lists.emplace_back(1, near[i]);
    if (dimension.is_number() && !dimension.axis.whole) values = round_numbers_near(near[i]);
    for (double& value : values)
      value = dimension.is_number() ? dimension.axis.nearest(value) : value;
    count *= static_cast<double>(values.size());
  }
  std::vector<Point> points(kMostRoundPoints);
  if (count <= kMostRoundPoints) {
    points = combinations(lists);
  } else {
    for (Point& point : points) {
      for (const std::vector<double>& values : lists)
        point.push_back(values[random_.below(values.size())]);
    }
  }
  likelihood.try_each(points);
  for (const Point& point : points) {
    if (likelihood(point) > likelihood(near)) near = point;
  }
}

// Carries the best that the sample gave over to all the situations, and climbs from the best point.
void Search::finish() {
  const std::vector<Dimension>& dimensions = optimiser_.dimensions();
  if (sample_ && !leaders_.empty()) {
    std::vector<Point> members = leaders_;
    evolve(likelihood_, dimensions, {dimensions.size(), kSamePeak / 2}, random_, members);
  }
  Point point = likelihood_.best_point();
  if (point.empty()) point = likelihood_.tried().begin()->first;
  optimiser_.climb(point);
  if (std::isinf(likelihood_.best())) throw InputError(likelihood_.first_refusal().value());
  if (dimensions.size() == 1) try_round_numbers(likelihood_, point);
  if (!likelihood_.first_impossible(likelihood_.best_point()) || !bisect_around_best()) return;
  point = likelihood_.best_point();
  optimiser_.climb(point);
}

// The bisection of the whole range can run out of budget, or miss that the rule's values turn back
// inside a box, as they do where a divisor passes 0. The slope still leads near to the truth.
// Returns whether it found a point at which the log is possible.
bool Search::bisect_around_best() {
  constexpr double kReach = 0.3;  // to either side, as a share of the best value
  std::vector<Dimension> dimensions = optimiser_.dimensions();
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    const double best = likelihood_.best_point()[i];
    Axis& axis = dimensions[i].axis;
    if (!dimensions[i].is_number()) continue;
    const double reach = kReach * (best == 0 ? axis.unit : std::abs(best)) + (axis.whole ? 1 : 0);
    axis = {{axis.nearest(best - reach), axis.nearest(best + reach)}, best, reach, axis.whole};
    dimensions[i].allowed = axis.range;
    dimensions[i].usual = best;
  }
  const PossibleValues near = find_possible_values(likelihood_, dimensions, kBisectionSeconds / 2);
  none_near_best_ = near.are_none();
  return !near.points.empty();
}

bool Search::has_unsolved_values() const {
  return std::ranges::any_of(likelihood_.tried(),
                             [](const auto& tried) { return tried.second.is_unsolved; });
}

std::optional<Doubt> Search::doubt_about_best() {
  const Point best = likelihood_.best_point();
  for (std::size_t i = 0; i < best.size(); ++i) {
    const Dimension& dimension = optimiser_.dimensions()[i];
    if (!dimension.is_number()) continue;
    if (const std::optional<double> end = dimension.far_end_near(best[i])) {
      Point nearer = best;
      nearer[i] = dimension.axis.nearest(std::lerp(dimension.usual, *end, 0.25));
      optimiser_.maximise_by_lines(nearer, (only(best.size()) - 1) & ~only(i));
      if (likelihood_(nearer) < likelihood_(best) - kSamePeak) return Doubt::kFar;
    }
    Curve curve = optimiser_.along(i, best);
    curve.scan();
    // A plateau from end to end may hide a peak that no slope leads to.
    std::vector<double> scores;
    for (const auto& [value, score] : curve.samples()) {
      if (std::isfinite(score)) scores.push_back(score);
    }
    if (!possible_.are_none() &&
        std::min(scores.front(), scores.back()) >= likelihood_(best) - kTie)
      return Doubt::kFlat;
  }
  return std::nullopt;
}

}  // namespace truehit::fitting
