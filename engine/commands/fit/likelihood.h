// The log-likelihood of a hypothesis, as a function of its unknowns.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "engine/commands/fit/predictor.h"

namespace truehit::fitting {

// Some of the unknowns, a bit for each.
using UnknownSet = std::uint32_t;

constexpr UnknownSet only(std::size_t unknown) {
  return UnknownSet{1} << unknown;
}

// A situation's chances can change only when an unknown that it last read does, so each call works
// out just those again.
class Likelihood {
 public:
  // Calls `before_pass` whenever it has rows to work out.
  Likelihood(const Predictor& predictor, std::function<void()> before_pass);

  // An impossible attempt costs a large, finite amount, so that a search can climb towards fewer.
  // A point that the rule refuses gives minus infinity.
  double operator()(const Point& point);

  // The highest so far. Of equals, the first.
  double best() const { return best_; }
  const Point& best_point() const { return best_point_; }

  // Those that have so far shared a situation with `unknown`, or with one that has, and so on.
  UnknownSet linked_with(std::size_t unknown) const;

  const std::string& first_refusal() const { return first_refusal_; }

 private:
  double evaluate(const Point& point);

  const Predictor& predictor_;
  std::function<void()> before_pass_;
  std::vector<UnknownSet> unknown_of_input_;
  std::vector<double> terms_;      // of each situation, at `last_`
  std::vector<UnknownSet> reads_;  // likewise
  Point last_;
  UnknownSet unsettled_ = 0;  // changed by a pass that the rule broke off
  std::vector<UnknownSet> links_;
  std::map<Point, double> known_;
  double best_;
  Point best_point_;
  std::string first_refusal_;
};

}  // namespace truehit::fitting
