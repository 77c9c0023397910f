// Maximum likelihood estimates, with intervals from the profile likelihood.
#pragma once

#include "engine/commands/fit/predictor.h"

namespace truehit::fitting {

// Returns the most likely point, and fills in the unknowns and the refusal of `result`.
Point estimate_unknowns(const Predictor& predictor, double confidence, HypothesisFit& result);

}  // namespace truehit::fitting
