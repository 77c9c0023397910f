// Rolls one case, and gives the value of each output in every trial.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/commands/subject.h"
#include "engine/evaluate/recording.h"

namespace truehit {

inline constexpr std::uint64_t kDefaultSampleTrials = 1'000'000;
inline constexpr std::uint64_t kMaxSampleValues = 1'000'000'000;  // trials times outputs

struct SampleRequest {
  Subject subject;  // without `trials`, kDefaultSampleTrials, whatever the scenario says
  std::optional<std::string> case_name;
};

struct SampleResult {
  std::shared_ptr<const Rule> rule;
  std::string id;
  std::uint64_t trials = 0;
  std::vector<RecordedOutput> outputs;  // in the rule's order
};

// The trials are those that run() counts for the same case, seed and number. Throws an InputError
// unless there is just one case, and if a loop's limit cuts off enough trials to fail a run.
SampleResult sample_trials(const SampleRequest& request, const Settings& settings,
                           const Control& control);

}  // namespace truehit
