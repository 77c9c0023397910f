// Judges a claim on the best evidence that there is.
#pragma once

#include <vector>

#include "engine/commands/run/results.h"
#include "engine/evaluate/evidence.h"
#include "engine/scenario/scenario.h"

namespace truehit {

// The target of each of a case's claims: its own, or the value of its expression in this case.
std::vector<Interval> claim_targets(const Rule& rule, const Case& source);

ClaimResult judge_claim(const Rule& rule, const Claim& claim, Interval target,
                        const Evidence& evidence, double level);

// Whether it can come to be judged on the simulation, and so is one of the run's tests.
bool may_need_test(const Rule& rule, const Claim& claim);

}  // namespace truehit
