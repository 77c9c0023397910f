// Estimates a hypothesis's unknowns by maximum likelihood.
#pragma once

#include <functional>

#include "engine/commands/fit/predictor.h"

namespace truehit::fitting {

// Returns the most likely point, and fills in the unknowns, the refusal and the doubt of `result`.
// It searches harder before it returns a point at which the log `fails` its tests.
Point estimate_unknowns(const Predictor& predictor, double confidence,
                        const std::function<bool(const Point&)>& fails, HypothesisFit& result);

}  // namespace truehit::fitting
