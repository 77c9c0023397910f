// Warns of a log that seems not to record the misses of some of its attempts.
#pragma once

#include <string>

#include "engine/evaluate/control.h"

namespace truehit {

// A front end's knowledge that a game's logs report some failures as successes. They are those of
// the rate `outcome` of the built-in `rule`, wherever the choice `input` is other than `except`.
struct BlindSpot {
  std::string rule;
  std::string outcome;
  std::string input;
  std::string except;
  std::string advice;
};

namespace fitting {

class Predictor;

// Warns if the hypothesis is or uses that rule, and the log has several such attempts and not one
// failure among them. The formula's chances play no part, since an unknown would bend them to fit.
void warn_of_blind_spot(const BlindSpot& spot, const Predictor& predictor, const Control& control);

}  // namespace fitting
}  // namespace truehit
