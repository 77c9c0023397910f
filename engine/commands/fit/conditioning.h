// Rows that are chosen or grouped by another output are no longer a fair sample of the outcome:
// among hits, criticals are more common. Their chances must be those given that output's value.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/commands/fit/hypothesis.h"
#include "engine/commands/fit/log/log.h"

namespace truehit::fitting {

// The outputs of any of the hypotheses that a draw reaches, but for the outcome.
std::vector<std::string> other_random_outputs(std::span<const Hypothesis> hypotheses);

// Rewrites the hypothesis's rule so that it has an input `output.NAME` for each of
// `log.facts.given`, and only the outcome as an output, given that those outputs equal those
// inputs. A `formula` says nothing of such a chance, so the solver finds it. The rule stays as it
// is if the outcome shares no draw with them.
void condition_on_outputs(Hypothesis& hypothesis, const Log& log, const Control& control);

}  // namespace truehit::fitting
