#include "engine/commands/fit/likelihood.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace truehit::fitting {
namespace {

constexpr double kChanceOfImpossible = 1e-300;
constexpr double kRefused = -std::numeric_limits<double>::infinity();
constexpr UnknownSet kNotYetRead = ~UnknownSet{0};

}  // namespace

Likelihood::Likelihood(const Predictor& predictor)
    : predictor_(predictor),

      unknown_of_input_(predictor.hypothesis().inputs.size()),
      contributions_(predictor.seen().situations()),
      reads_(contributions_.size(), kNotYetRead),
      last_(predictor.hypothesis().unknowns.size()),
      changed_(kNotYetRead),
      links_(last_.size()),
      best_(kRefused) {
  for (std::size_t i = 0; i < last_.size(); ++i) {
    unknown_of_input_[predictor.hypothesis().unknowns[i].input] = only(i);
  }
}

double Likelihood::operator()(const Point& point) {
  const auto [place, is_new] = known_.try_emplace(point, kRefused);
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
  return std::accumulate(contributions_.begin(), contributions_.end(),
                         0.0);  // in order, whatever the threads
}

UnknownSet Likelihood::linked_with(std::size_t unknown) const {
  UnknownSet linked = only(unknown);
  for (std::size_t pass = 0; pass < links_.size(); ++pass) {
    for (std::size_t i = 0; i < links_.size(); ++i)
      linked |= (linked & only(i)) != 0 ? links_[i] : 0;
  }
  return linked & ~only(unknown);
}

}  // namespace truehit::fitting
