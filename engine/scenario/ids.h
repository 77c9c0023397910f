// Checks that the ids of a run's cases can tell them apart.
#pragma once

#include <span>
#include <vector>

#include "engine/scenario/scenario.h"

namespace truehit::scenario {

// A diagnostic for each scenario that repeats an id, or has one that is too long.
std::vector<Diagnostic> check_ids(std::span<const Scenario> scenarios);

}  // namespace truehit::scenario
