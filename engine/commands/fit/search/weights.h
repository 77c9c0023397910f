// Tells the unknowns that weigh a rule's values, as the chance of a critical hit does, from those
// that move them.
#pragma once

#include <span>

#include "engine/commands/fit/search/axis.h"
#include "engine/commands/fit/search/likelihood.h"

namespace truehit::fitting {

// Leaves each such unknown with one value, at which the rule can give all that it can at any other.
void hold_weights(const Likelihood& likelihood, std::span<Dimension> dimensions);

}  // namespace truehit::fitting
