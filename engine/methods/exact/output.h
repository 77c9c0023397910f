// What the solver found about an output, as figures.
#pragma once

#include <optional>

#include "engine/methods/exact/propagator.h"
#include "engine/methods/exact/solve.h"

namespace truehit::exact {

// `neglected` is the chance of the trials that `finding` leaves out. Gives nothing if those could
// change a figure.
std::optional<ExactOutput> summarise(const Program& program, const Goal& goal, Finding finding,
                                     double neglected, Continuum& continuum, Meter& meter);

}  // namespace truehit::exact
