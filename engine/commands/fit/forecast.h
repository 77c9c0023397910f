// What a hypothesis, with its unknowns fitted, says about every row of the log.
#pragma once

#include <cstdint>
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

struct Forecast {
  // Fills in the log-likelihood, the impossible rows and the filled inputs of `result`.
  Forecast(const Predictor& predictor, const Point& point, const std::vector<Event>& events,
           HypothesisFit& result);

  std::vector<std::vector<double>> chances;  // of each event, in each situation
  double log_likelihood = 0;                 // of the attempts that are possible
  std::uint64_t impossible_attempts = 0;
};

}  // namespace truehit::fitting
