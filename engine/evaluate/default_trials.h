// Lowers a default number of trials, where a loop with no limit makes each trial very long.
//
// A pilot counts the work of a trial. It has a stream of its own and its trials are dropped, so the
// sample is independent of its own size, and is not biased towards short trials.
#pragma once

#include <atomic>
#include <cstdint>

#include "engine/methods/program/program.h"
#include "engine/methods/tally/sampler.h"

namespace truehit {

// Nothing is lowered without one, so other rules have no pilot to pay for.
bool has_unlimited_loop(const Program& program);

// The number that takes about `seconds`, to one digit and at least 100, or `trials` if that is
// less. `key` is the sample's. Throws a pilot trial's TrialError, and Interrupted once `stop` is
// set.
std::uint64_t affordable_trials(const Sampler& sampler, StreamKey key, std::uint64_t trials,
                                double seconds, const std::atomic<bool>& stop);

}  // namespace truehit
