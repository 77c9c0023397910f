// Where a sampler writes one output's value in each trial, in place of counting it.
#pragma once

#include <cstdint>
#include <variant>

namespace truehit {

// Each array has an element for every trial of the case.
struct TrialColumn {
  std::variant<bool*, std::int64_t*, double*> values;
  bool* absent = nullptr;  // where the output's `given` fails, and its value is 0; null without one
};

}  // namespace truehit
