// What a hypothesis, with its unknowns fitted, says about every row of the log, and how that
// stands against the outcomes and against a rival.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/commands/fit/predictor.h"

namespace truehit::fitting {

// Some of the outcome's values. Every test is about how often one of these happened.
struct Event {
  std::string name;
  Interval values;
};

// Events of which exactly one happens: a hit and a miss, each choice, or ranges of a number that
// are about equally likely. The outcomes seen play no part in cutting them.
std::vector<Event> events_of(const Predictor& predictor, const Point& point);

// A stretch of one situation's own distribution. Where situations differ by far more than a number
// spreads, each falls wholly in one range, and only these show the shape of the spread.
struct Band {
  Interval values;
  double chance = 0;
};
inline constexpr std::array kBandNames = {"lowest quarter", "middle half", "highest quarter"};
using Bands = std::array<Band, kBandNames.size()>;

struct Forecast {
  // Fills in the log-likelihood, the impossible rows and the filled inputs of `result`.
  Forecast(const Predictor& predictor, const Point& point, const std::vector<Event>& events,
           HypothesisFit& result);

  std::vector<std::vector<double>> chances;  // of each event, in each situation
  std::vector<Bands> bands;                  // of each situation, for a number that has several
  double log_likelihood = 0;                 // of the attempts that are possible
};

// Tests observed against expected counts, and fills in the events, the p-values and the verdict of
// `result`. The totals, the groups, the calibration and the bands each get an equal part of
// `alpha`, which their tests share equally.
void test_counts(const Observations& seen, const std::vector<Event>& events,
                 const Forecast& forecast, double alpha, const Control& control,
                 HypothesisFit& result);

// Fills in which of `result.fit` and `comparison.rival` the log favours, and how long a log could
// tell them apart. Their forecasts are of the same events.
void compare(const Observations& seen, const Forecast& first, const Forecast& rival,
             const FitResult& result, RivalFit& comparison);

}  // namespace truehit::fitting
