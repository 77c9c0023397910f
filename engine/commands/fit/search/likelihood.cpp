#include "engine/commands/fit/search/likelihood.h"

#include <algorithm>
#include <utility>

#include "engine/evaluate/scheduler.h"

namespace truehit::fitting {
namespace {

constexpr double kCostOfImpossible = 750;  // more than that of the least chance that a double holds
constexpr std::size_t kGlanced = 12;       // situations

// The least gap between two logged numbers, and at most 1.
double spacing_of(const Observations& seen) {
  if (seen.kind != OutputKind::kMean) return 1;
  std::vector<double> values(seen.all.size());
  std::ranges::transform(seen.all, values.begin(), &Observation::value);
  std::ranges::sort(values);
  double least = 1;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] > values[i - 1]) least = std::min(least, values[i] - values[i - 1]);
  }
  return least;
}

double distance_to_possible(const Chances& chances, double value) {
  double least = 1e15;  // if the output's `given` cannot hold
  for (const Outcome& outcome : chances.table)
    least = std::min(least, std::abs(outcome.value - value));
  return least;
}

}  // namespace

UnknownSet unknowns_read(const Hypothesis& hypothesis, const Chances& chances) {
  UnknownSet read = 0;
  for (std::size_t i = 0; i < hypothesis.unknowns.size(); ++i) {
    if (std::ranges::count(chances.inputs_read, hypothesis.unknowns[i].input) > 0) read |= only(i);
  }
  return read;
}

Likelihood::Likelihood(const Predictor& predictor, Group group, Point others)
    : predictor_(predictor),
      group_(std::move(group)),
      others_(std::move(others)),
      spacing_(spacing_of(predictor.seen())) {
  const std::size_t count = group_.situations.size();
  if (predictor.seen().kind != OutputKind::kMean || count < 3 * kGlanced) return;
  glanced_.resize(kGlanced);
  for (std::size_t i = 0; i < kGlanced; ++i) glanced_[i] = group_.situations[i * count / kGlanced];
}

void Likelihood::place(const Point& point, Point& all) const {
  for (std::size_t i = 0; i < point.size(); ++i) all[group_.unknowns[i]] = point[i];
}

Point Likelihood::with_others(const Point& point) const {
  Point all = others_;
  place(point, all);
  return all;
}

double Likelihood::operator()(const Point& point) {
  if (const auto known = tried_.find(point); known != tried_.end()) return known->second.value;
  try_each({&point, 1});
  return tried_.at(point).value;
}

std::optional<std::size_t> Likelihood::first_impossible(const Point& point) {
  try_each({&point, 1});
  return tried_.at(point).first_impossible;
}

void Likelihood::try_each(std::span<const Point> points) {
  std::vector<std::map<Point, Score>::iterator> fresh;
  for (const Point& point : points) {
    if (const auto [place, is_new] = tried_.try_emplace(point); is_new) fresh.push_back(place);
  }
  const bool may_glance = std::isfinite(best_) && !tried_.at(best_point_).first_impossible;
  std::vector<Pass> passes(fresh.size());
  for_each_index(fresh.size(),
                 [&](std::size_t i) { passes[i] = evaluate(fresh[i]->first, may_glance); });
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    fresh[i]->second = passes[i].score;
    read_ |= passes[i].read;
    if (may_glance && passes[i].score.first_impossible)
      glance_at(*passes[i].score.first_impossible);
    if (!first_refusal_) first_refusal_ = passes[i].refusal;
    if (passes[i].score.value <= best_) continue;
    best_ = passes[i].score.value;
    best_point_ = fresh[i]->first;
  }
}

// An observation that rules out one point is likely to rule out its neighbours.
void Likelihood::glance_at(std::size_t observation) {
  const std::uint32_t situation = predictor_.seen().all[observation].situation;
  if (glanced_.empty() || std::ranges::count(glanced_, situation) > 0) return;
  std::shift_left(glanced_.begin(), glanced_.end(), 1);
  glanced_.back() = situation;
}

// Once the log is known to be possible, a point at which it is not matters only as a slope. A
// glance at a few situations shows most such points, and then stands for the rest.
Likelihood::Pass Likelihood::evaluate(const Point& point, bool may_glance) const {
  if (may_glance && !glanced_.empty()) {
    Pass pass = evaluate_in(glanced_, point);
    if (pass.score.first_impossible) {
      pass.score.value =
          best_ + pass.score.value * static_cast<double>(group_.situations.size()) / kGlanced;
      return pass;
    }
  }
  return evaluate_in(group_.situations, point);
}

Likelihood::Pass Likelihood::evaluate_in(std::span<const std::uint32_t> situations,
                                         const Point& point) const {
  const Observations& seen = predictor_.seen();
  const bool is_alone = group_.unknowns.size() == others_.size();
  std::vector<std::pair<Score, UnknownSet>> parts(situations.size());
  const auto score = [&](std::size_t index, const Chances& chances) {
    auto& [part, read] = parts[index];
    part.value = 0;
    for (const Observation& observation : seen.in(situations[index])) {
      const double chance = chance_of(chances, observation.value);
      double cost = -std::log(chance);
      if (chance == 0) {
        const double distance =
            seen.kind == OutputKind::kMean ? distance_to_possible(chances, observation.value) : 0;
        cost = kCostOfImpossible * (1 + std::log1p(distance / spacing_));
        if (!part.first_impossible) part.first_impossible = &observation - seen.all.data();
      }
      part.value -= static_cast<double>(observation.count) * cost;
    }
    if (!is_alone) read = unknowns_read(predictor_.hypothesis(), chances);
  };
  try {
    predictor_.predict(situations, with_others(point), score);
  } catch (const UnsolvedError& error) {
    // What a part of the budget cannot solve is the search's own affair.
    if (!predictor_.has_whole_budget()) return {.score = {.is_unsolved = true}};
    return {.score = {.is_unsolved = true}, .refusal = error};
  } catch (const InputError& error) {
    return {.refusal = error};
  }
  // The sum is taken in order, so that it does not depend on the threads.
  Pass pass{.score = {.value = 0}};
  for (const auto& [part, read] : parts) {
    pass.score.value += part.value;
    if (!pass.score.first_impossible) pass.score.first_impossible = part.first_impossible;
    pass.read |= read;
  }
  return pass;
}

}  // namespace truehit::fitting
