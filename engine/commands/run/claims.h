// Judges a claim on the best evidence that there is.
#pragma once

#include "engine/commands/run/results.h"
#include "engine/evaluate/evidence.h"
#include "engine/scenario/claim.h"

namespace truehit {

// `target` is the claim's own, or the value of its expression in this case.
ClaimResult judge_claim(const Rule& rule, const Claim& claim, Interval target,
                        const Evidence& evidence, double level);

// Whether it can come to be judged on the simulation, and so is one of the run's tests.
bool may_need_test(const Rule& rule, const Claim& claim);

}  // namespace truehit
