// Estimates a hypothesis's unknowns by maximum likelihood.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "engine/commands/fit/curve.h"
#include "engine/commands/fit/predictor.h"

namespace truehit::fitting {

// Some of the unknowns, a bit for each.
using UnknownSet = std::uint32_t;
inline constexpr UnknownSet kEveryUnknown = ~UnknownSet{0};

constexpr UnknownSet only(std::size_t unknown) {
  return UnknownSet{1} << unknown;
}

// The log-likelihood as a function of the unknowns. A situation's chances can change only when an
// unknown that it last read does, so a call predicts only those situations again.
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
  UnknownSet changed_ = kEveryUnknown;  // since the last pass that the rule did not refuse
  std::vector<UnknownSet> links_;       // for each unknown, those that were read together with it
  std::map<Point, double> known_;
  double best_ = -HUGE_VAL;
  Point best_point_;
  std::optional<InputError> first_refusal_;
};

// How one unknown is searched.
struct Dimension {
  std::vector<double> values;  // of a bool or a choice: all are tried. Empty for a number.
  AxisTransform axis;          // of a number
  double step = 0.1;           // the distance on the axis over which the log-likelihood falls by 2

  bool is_number() const { return values.empty(); }
};

// Maximises the likelihood over some of the unknowns, by line searches.
class Optimiser {
 public:
  // Finds the overall maximum: it scans each unknown's whole range, then maximises locally. Throws
  // the rule's error if the rule refuses every point that was tried.
  Optimiser(const Hypothesis& hypothesis, Likelihood& likelihood);

  const std::vector<Dimension>& dimensions() const { return dimensions_; }

  // The likelihood as one unknown moves and the others stay.
  Curve along(std::size_t unknown, const Point& from) const;

  // Moves the `free` unknowns of `point` to a local maximum.
  void maximise(Point& point, UnknownSet free) const;

 private:
  void find_maximum(Point point);
  void scan_each(Point& point);
  void maximise_numbers(Point& point, UnknownSet free) const;
  void search_along(Point& point, const Point& direction) const;

  Likelihood& likelihood_;
  std::vector<Dimension> dimensions_;
};

// Returns the most likely point, and fills in the refusal and the unknowns of `result`, with
// intervals from the profile likelihood.
Point estimate_unknowns(const Predictor& predictor, double confidence, HypothesisFit& result);

}  // namespace truehit::fitting
