// The log-likelihood of a hypothesis, as a function of its unknowns.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "engine/commands/fit/predictor.h"

namespace truehit::fitting {

// Some of the unknowns, a bit for each.
using UnknownSet = std::uint32_t;

constexpr UnknownSet only(std::size_t unknown) {
  return UnknownSet{1} << unknown;
}

// A situation's chances can change only when an unknown that it last read does, so a call predicts
// only those situations again.
class Likelihood {
 public:
  explicit Likelihood(const Predictor& predictor);

  // An impossible attempt costs a large, finite amount, so that a search can move towards fewer.
  // A point that the rule refuses gives minus infinity.
  double operator()(const Point& point);

  // The highest log-likelihood so far, and the first point that reached it.
  double best() const { return best_; }
  const Point& best_point() const { return best_point_; }

  // The other unknowns that have shared a situation with `unknown`, directly or through a chain.
  UnknownSet linked_with(std::size_t unknown) const;

  const std::optional<InputError>& first_refusal() const { return first_refusal_; }

 private:
  double evaluate(const Point& point);

  const Predictor& predictor_;

  std::vector<UnknownSet> unknown_of_input_;
  std::vector<double> contributions_;  // of each situation, at `last_`
  std::vector<UnknownSet> reads_;      // the unknowns that each situation read, at `last_`
  Point last_;
  UnknownSet changed_;             // since the last pass that the rule did not refuse
  std::vector<UnknownSet> links_;  // for each unknown, those that were read together with it
  std::map<Point, double> known_;
  double best_;
  Point best_point_;
  std::optional<InputError> first_refusal_;
};

}  // namespace truehit::fitting
