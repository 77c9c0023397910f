// How far below its maximum the log-likelihood of an unknown's true value may be.
#pragma once

#include <cstddef>

#include "engine/commands/fit/search/optimiser.h"

namespace truehit::fitting {

struct Threshold {
  double drop = 0;
  double roughness = 0;  // the size of the likelihood's steps near its top; 0 if it is smooth
};

// Measures the steps along `unknown`, through the best point.
Threshold threshold_for(std::size_t unknown, const Optimiser& optimiser, double confidence);

}  // namespace truehit::fitting
