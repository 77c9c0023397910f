// Scenarios and inputs, as the plain data that results hold.
#pragma once

#include <vector>

#include "engine/commands/run/results.h"
#include "engine/scenario/scenario.h"

namespace truehit {

ScenarioFacts describe_scenario(const Scenario& scenario);

ScalarValue describe_scalar(const Rule& rule, const ScalarType& type, double value);

// The inputs that have a value, in the rule's order.
std::vector<NamedInput> describe_inputs(const Rule& rule, const Inputs& inputs);

}  // namespace truehit
