// The fast sampler: runs a program one operation at a time over blocks of trials.
#pragma once

#include <memory>

#include "engine/methods/program/program.h"
#include "engine/methods/tally/sampler.h"

namespace truehit {

// The program's rule must outlive the sampler.
std::unique_ptr<Sampler> make_vector_sampler(Program program);

}  // namespace truehit
