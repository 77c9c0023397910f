#include "engine/commands/fit/search/likelihood.h"

#include <algorithm>
#include <utility>

#include "engine/evaluate/scheduler.h"

namespace truehit::fitting {
namespace {

constexpr double kCostOfImpossible = 750;  // more than that of the least chance that a double holds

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
      spacing_(spacing_of(predictor.seen())) {}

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
  std::vector<Pass> passes(fresh.size());
  for_each_index(fresh.size(), [&](std::size_t i) { passes[i] = evaluate(fresh[i]->first); });
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    fresh[i]->second = passes[i].score;
    read_ |= passes[i].read;
    if (!first_refusal_) first_refusal_ = passes[i].refusal;
    if (passes[i].score.value <= best_) continue;
    best_ = passes[i].score.value;
    best_point_ = fresh[i]->first;
  }
}

Likelihood::Pass Likelihood::evaluate(const Point& point) const {
  const Observations& seen = predictor_.seen();
  const bool is_alone = group_.unknowns.size() == others_.size();
  std::vector<std::pair<Score, UnknownSet>> parts(group_.situations.size());
  const auto score = [&](std::size_t index, const Chances& chances) {
    auto& [part, read] = parts[index];
    part.value = 0;
    for (const Observation& observation : seen.in(group_.situations[index])) {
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
    predictor_.predict(group_.situations, with_others(point), score);
  } catch (const UnsolvedError& error) {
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
