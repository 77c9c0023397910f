// The `solve` command: the values of an input at which a figure meets a target, in each case.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/commands/solve/search.h"
#include "engine/commands/subject.h"

namespace truehit {

// At each value that has to be simulated, unless the subject gives its own number.
inline constexpr std::uint64_t kSearchTrials = 100'000;

struct SolveRequest {
  Subject subject;
  std::optional<std::string> case_name;  // every case, if there is none
  std::string vary;                      // "aim" or "aim=0..200"
  std::string want;                      // "hit >= 90%"
  bool formula = true;                   // whether a closed form may stand in for the exact value
};

struct SolveResult {
  std::shared_ptr<const Rule> rule;
  std::string want;  // as typed
  Domain domain;
  Goal goal;
  std::vector<Answer> answers;  // one for each case

  bool passed() const;
};

SolveResult solve(const SolveRequest& request, const Settings& settings, const Control& control);

}  // namespace truehit
