// The vector sampler against a plain walk of the rule that is fed the same draws.
#pragma once

#include <atomic>
#include <cstdint>

#include "engine/rule/tree.h"

namespace truehit::test {

// Rolls the rule with its generated_inputs(), and throws a std::logic_error where the two disagree.
// Returns false if it was stopped, or if a trial failed and the walk failed alike.
bool replay_trials(const Rule& rule, std::uint64_t trials, const std::atomic<bool>& stop = false);

}  // namespace truehit::test
