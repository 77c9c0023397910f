// Rank 0's side of running cases on whichever rank is free, a few at a time.
#pragma once

#include <functional>

#include "engine/commands/run/run_case.h"
#include "engine/commands/run/trial_source.h"

namespace truehit {

// Hands `take` what run_case() would give for each case, in order. `trials` is the context's
// source.
void share_cases(Leader& leader, const Batch& batch, const CaseContext& context,
                 MainTrialSource& trials, const std::function<void(const CaseResult&)>& take);

}  // namespace truehit
