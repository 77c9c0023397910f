// How far a case's results move while its constants move through their `within` ranges.
#pragma once

#include "engine/commands/run/run_case.h"
#include "engine/methods/program/program.h"

namespace truehit {

// `program` is the case, bound. Throws Interrupted once the run is stopped.
Uncertainty measure_uncertainty(const Program& program, const Case& source,
                                const CaseContext& context);

}  // namespace truehit
