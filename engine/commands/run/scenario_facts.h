// What a run's reports need to know of a scenario before its first case.
#pragma once

#include "engine/commands/run/results.h"
#include "engine/scenario/scenario.h"

namespace truehit {

ScenarioFacts describe_scenario(const Scenario& scenario);

}  // namespace truehit
