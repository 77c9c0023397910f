// What every command takes beside its own request.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/methods/exact/solver.h"

namespace truehit {

struct Settings {
  unsigned threads = 0;               // 0 for one on each core. It never changes a result.
  std::optional<std::uint64_t> seed;  // in place of each scenario's own
  ExactBudget budget;                 // of the solver, for each case
  double alpha = 0.001;               // the chance of any false alarm in the whole command
  double confidence = 0.95;           // of the intervals that are shown
  std::string encoding;               // of files that are not Unicode; detected if it is empty
  double trial_seconds = 10;  // the counted work that a case's default trials are lowered to

  // Throws an InputError that names a setting which is out of range.
  void check() const;

  unsigned thread_count() const;  // with 0 worked out
};

}  // namespace truehit
