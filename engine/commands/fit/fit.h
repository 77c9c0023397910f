// Tests formulas against a log, estimates their unknowns, and compares them.
#pragma once

#include "engine/commands/fit/request.h"
#include "engine/commands/fit/results.h"

namespace truehit {

// A row that cannot be used is an InputError with its line.
FitResult fit(const FitRequest& request, const Settings& settings, const Control& control);

// fit(), with a scenario that is already loaded in place of the request's subject.
FitResult fit_scenario(const Scenario& scenario, const FitRequest& request,
                       const Settings& settings, const Control& control);

}  // namespace truehit
