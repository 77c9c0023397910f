// Tests formulas against a log, estimates their unknowns, and compares them.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "engine/commands/fit/hypothesis.h"
#include "engine/commands/fit/request.h"
#include "engine/commands/fit/results.h"

namespace truehit {

// A row that cannot be used is an InputError with its line.
FitResult fit(const FitRequest& request, const Settings& settings, const Control& control);

struct FitOptions {
  unsigned threads = 0;      // 0 for one on each core. It never changes a result.
  double alpha = 0.001;      // the chance that a true formula is refuted, by any of its tests
  double confidence = 0.95;  // of the intervals
  bool exact = false;        // whether to solve each row even where there is a closed form

  // Called before each pass over the rows, with the passes so far. It may throw to stop the fit.
  std::function<void(std::uint64_t passes)> progress;
};

// The first hypothesis is the formula under test, and the others are its rivals. `log` was read
// with ask_for_columns(). A row that cannot be used is an InputError with its line.
FitResult fit_log(std::span<const Hypothesis> hypotheses, const Log& log,
                  const FitOptions& options);

}  // namespace truehit
