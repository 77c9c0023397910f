// The log-likelihood of part of a log, as a function of the unknowns that bear on it.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "engine/commands/fit/predictor.h"

namespace truehit::fitting {

// Some of the unknowns, a bit for each.
using UnknownSet = std::uint32_t;

constexpr UnknownSet only(std::size_t unknown) {
  return UnknownSet{1} << unknown;
}

UnknownSet unknowns_read(const Hypothesis& hypothesis, const Chances& chances);

// Unknowns that share situations, directly or through a chain, and all the situations that read
// them. A log's likelihood is the product of its groups', so each group is searched alone.
struct Group {
  std::vector<std::size_t> unknowns;  // in Hypothesis::unknowns
  std::vector<std::uint32_t> situations;
};

// Its points have a value for each unknown of the group. It remembers all that it was asked.
class Likelihood {
 public:
  // `others` has a value for every unknown of the hypothesis.
  Likelihood(const Predictor& predictor, Group group, Point others);

  // An impossible attempt costs a large, finite amount, which grows with a number's distance from
  // what the rule can give, so that a search has a slope to follow. A point that the rule refuses,
  // or that cannot be solved, gives minus infinity.
  double operator()(const Point& point);

  // Works out several points on all threads.
  void try_each(std::span<const Point> points);

  // The first observation that a point rules out, as an index of Observations::all.
  std::optional<std::size_t> first_impossible(const Point& point);

  // The highest log-likelihood so far, and the first point that reached it.
  double best() const { return best_; }
  const Point& best_point() const { return best_point_; }

  struct Score {
    double value = -HUGE_VAL;
    std::optional<std::size_t> first_impossible;
    bool is_unsolved = false;
  };
  const std::map<Point, Score>& tried() const { return tried_; }

  const Predictor& predictor() const { return predictor_; }
  const Group& group() const { return group_; }

  // Copies a point's values to their places among all the hypothesis's unknowns.
  void place(const Point& point, Point& all) const;
  Point with_others(const Point& point) const;

  // Has any unknown outside the group that some values have made its situations read.
  UnknownSet read() const { return read_; }

  const std::optional<InputError>& first_refusal() const { return first_refusal_; }

 private:
  struct Pass {
    Score score;
    UnknownSet read = 0;
    std::optional<InputError> refusal;
  };
  void glance_at(std::size_t observation);
  Pass evaluate(const Point& point, bool may_glance) const;
  Pass evaluate_in(std::span<const std::uint32_t> situations, const Point& point) const;

  const Predictor& predictor_;
  Group group_;
  Point others_;
  double spacing_;                      // of the logged numbers, by which a distance is measured
  std::vector<std::uint32_t> glanced_;  // a few situations, if the log is of numbers and has many
  std::map<Point, Score> tried_;
  double best_ = -HUGE_VAL;
  Point best_point_;
  UnknownSet read_ = 0;
  std::optional<InputError> first_refusal_;
};

}  // namespace truehit::fitting
