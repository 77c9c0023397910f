// Turns the weighted values that were recorded for a goal into an ExactOutput.
#pragma once

#include <optional>

#include "engine/methods/exact/propagator.h"
#include "engine/methods/exact/solver.h"

namespace truehit::exact {

// `neglected` is the chance of the trials that `recorded` leaves out. Returns nothing if those
// trials could change a figure.
std::optional<ExactOutput> make_output(const Program& program, const Goal& goal,
                                       WeightedValues recorded, double neglected,
                                       ContinuousValues& continuous, Budget& budget);

}  // namespace truehit::exact
