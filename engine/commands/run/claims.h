// Judges a claim on the best evidence that there is.
#pragma once

#include <vector>

#include "engine/commands/run/results.h"
#include "engine/evaluate/evidence.h"
#include "engine/scenario/scenario.h"

namespace truehit {

// The target of each of a case's claims: its own, or what its expressions come to in this case.
std::vector<Interval> claim_targets(const Rule& rule, const Case& source);

// `evidence` is of the claim's output, or for a tail of the rate that stands for it.
ClaimResult judge_claim(const Rule& rule, const Claim& claim, Interval target,
                        const Evidence& evidence, double level);

// For a claim that this case is above or below the one with the id `other_id`. The interval of
// `other` is at the same level.
ClaimResult judge_between(const Rule& rule, const Claim& claim, const Evidence& evidence,
                          double level, const std::string& other_id, const Reading& other);

// Whether it can come to be judged on the simulation, and so is one of the run's tests.
bool may_need_test(const Rule& rule, const Claim& claim);

}  // namespace truehit
