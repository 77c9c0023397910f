// The fast sampler: runs a program one operation at a time over blocks of trials.
#pragma once

#include <memory>
#include <span>

#include "engine/methods/program/program.h"
#include "engine/methods/tally/column.h"
#include "engine/methods/tally/sampler.h"

namespace truehit {

// The program's rule must outlive the sampler.
std::unique_ptr<Sampler> make_vector_sampler(Program program);

// Rolls the same trials, but writes each output to its column, and leaves its tally empty. The
// columns must outlive the sampler too.
std::unique_ptr<Sampler> make_recording_sampler(Program program,
                                                std::span<const TrialColumn> columns);

}  // namespace truehit
