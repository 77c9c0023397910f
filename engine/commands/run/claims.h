// Judges a claim on the best evidence that there is.
#pragma once

#include <vector>

#include "engine/commands/run/results.h"
#include "engine/evaluate/evidence.h"
#include "engine/scenario/scenario.h"

namespace truehit {

// The target of each of a case's claims: its own, or what its expressions come to in this case.
std::vector<Interval> claim_targets(const Rule& rule, const Case& source);

// `evidence` is of the claim's output, or of a rate that stands for the share that it is about.
// `share_of` is as in Evidence::best().
ClaimResult judge_claim(const Rule& rule, const Claim& claim, Interval target,
                        const Evidence& evidence, std::optional<double> share_of, double level);

// Whether the target is 100% and no less. An expression's 1 may have been rounded from less.
bool asks_certainty(const Rule& rule, const Inputs& inputs, const Claim& claim, Interval target);

// For a claim that this case is above or below another.
ClaimResult judge_between(const Rule& rule, const Claim& claim, const Standing& own,
                          OtherCase other);

// How many of the run's tests it can come to need, if it has to be judged on samples.
unsigned count_tests(const Rule& rule, const Claim& claim);

}  // namespace truehit
