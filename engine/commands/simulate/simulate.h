// Writes a log whose attempts are rolled from a scenario.
#pragma once

#include <cstdint>
#include <iosfwd>

#include "engine/commands/subject.h"

namespace truehit {

struct SimulateRequest {
  Subject subject;
  std::uint64_t rows = 1000;
};

// Writes CSV with a row for each trial, which fit() knows to be simulated. The cases take turns,
// and the rows of a last, incomplete turn go to cases picked at random. There is a column for each
// output, and for each input that the cases vary or that has no default. So a constant that was
// planted is not given away.
void simulate(const SimulateRequest& request, const Settings& settings, const Control& control,
              std::ostream& out);

}  // namespace truehit
