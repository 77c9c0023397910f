// Each trial's outputs, from the vector sampler.
#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "engine/evaluate/evaluation.h"
#include "engine/evaluate/scheduler.h"

namespace truehit {

// Unlike a vector, it is not filled before the threads write it.
template <class T>
using TrialArray = std::unique_ptr<T[]>;  // NOLINT(*-avoid-c-arrays)

struct RecordedOutput {
  // Bools for a rate. Whole numbers for a choice's symbol, and for a number that can only be whole.
  std::variant<TrialArray<bool>, TrialArray<std::int64_t>, TrialArray<double>> values;
  TrialArray<bool> absent;  // where its `given` fails, and its value is 0; null without a `given`
};

// The very trials that a run counts under `key`, on every thread that is free. The evaluation's
// tally gets their number and their cut-offs. Throws a trial's TrialError, and Interrupted.
std::vector<RecordedOutput> record_trials(Evaluation& evaluation, StreamKey key,
                                          std::uint64_t trials, const std::atomic<bool>& stop,
                                          const RolledCallback& rolled);

}  // namespace truehit
